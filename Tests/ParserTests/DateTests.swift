import SocialSyncHTTP
import SocialSyncSupport
import Testing

@Suite struct DateTests {
    @Test(arguments: [
        ("1994-11-06T08:49:37Z", 784_111_777_000), ("Sun, 06 Nov 1994 08:49:37 GMT", 784_111_777_000),
        ("Sun Nov 06 08:49:37 +0000 1994", 784_111_777_000), ("1994-11-06 08:49:37", 784_111_777_000),
        ("1994-11-06T14:19:37.123999+05:30", 784_111_777_123), ("1994-11-06T00:49:37-0800", 784_111_777_000),
        ("1970-01-01T01:01+01", 60000), ("2000-02-29", 951_782_400_000), ("1969-12-31T23:59:59.5Z", -500),
        ("1998-12-31T23:59:60Z", 915_148_800_000),
        ("06 Nov 1994 03:49:37 EST", 784_111_777_000), ("Sunday, 06-Nov-94 08:49:37 GMT", 784_111_777_000),
        ("Sun Nov  6 08:49:37 1994", 784_111_777_000), ("Sun, 06 Nov 1994 14:19:37.5 +05:30", 784_111_777_500),
        ("Sun Nov 06 1994 10:49:37 GMT+0200 (EET)", 784_111_777_000), ("Wed, 31 Dec 1969 23:59:59 GMT", -1000),
        ("Mon, 01 Jan 0001 00:00:00 GMT", -62_135_596_800_000), ("1582-10-10", -12_219_724_800_000),
    ])
    func datesAreRead(text: String, milliseconds: Int) { #expect(Instant(parsing: text)?.milliseconds == milliseconds) }

    @Test(arguments: [
        "", "1700000000", "2023-02-29", "1900-02-29", "2024-04-31", "2024-13-01", "2024-00-10", "0000-01-01",
        "2024-01-01T24:00:00Z", "2024-01-01T10:00:00.Z", "2024-01-01T10:00:00Zjunk", "2024-01-01T10:00:00+25:00",
        "Sun, 06 Foo 1994 08:49:37 GMT", "Sun, 06 Nov 1994 08:49:37 XYZ", "20260102", "1may20", "1500-02-29",
        "Sun, 31 Apr 1994 08:49:37 GMT",
    ])
    func impossibleDatesAreRefused(text: String) { #expect(Instant(parsing: text) == nil) }

    @Test(
        arguments: [
            (-1, "1969-12-31T23:59:59Z", "Wed, 31 Dec 1969 23:59:59 GMT"),
            (.max, "9999-12-31T23:59:59Z", "Fri, 31 Dec 9999 23:59:59 GMT"),
            (.min, "0001-01-01T00:00:00Z", "Mon, 01 Jan 0001 00:00:00 GMT"),
        ] as [(Int, String, String)])
    func datesAreWrittenWithinFourDigitYears(milliseconds: Int, iso: String, http: String) {
        #expect(Instant(milliseconds: milliseconds).description == iso)
        #expect(Instant(milliseconds: milliseconds).httpDate == http)
    }

    @Test(arguments: [Double.nan, .infinity, 1e300, 1_700_000_000_000])
    func epochsPastTheCalendarAreRefused(seconds: Double) { #expect(Instant(epochSeconds: seconds) == nil) }

    @Test(
        arguments: [
            ("250ms", 250), ("30s", 30000), ("15m", 900_000), ("1.5h", 5_400_000), ("1h30m", 5_400_000), ("0s", 0),
            (" 2 Days ", 172_800_000), ("", nil), ("15", nil), ("m", nil), ("-1s", nil), ("1e3s", nil), ("1.2.3s", nil),
            ("5 parsecs", nil), ("201y", nil), ("99999999999999999999d", nil),
        ] as [(String, Int?)])
    func durationsNeedANumberAndAUnit(text: String, milliseconds: Int?) {
        #expect(Duration(parsing: text)?.milliseconds == milliseconds)
    }

    @Test func theLongestDurationsSaturate() {
        let now = Instant(milliseconds: 1_767_346_200_000)
        #expect(now + .seconds(Int.max) == .distantFuture)
        #expect(now + .seconds(Int.min) == .distantPast)
        #expect(now - .seconds(Int.min) == .distantFuture)
        #expect(Duration.seconds(Int.min).brief.hasPrefix("-"))
    }

    /// Our own clock is decades off, so a date must be measured against the server's.
    @Test(
        arguments: [
            ("120", 120_000), ("0.5", 500), ("Sun, 06 Nov 1994 08:50:37 GMT", 60000),
            ("Sat, 05 Nov 1994 08:00:00 GMT", 0),
            ("Sunday, 06-Nov-94 08:50:37 GMT", 60000), ("Sun Nov  6 08:50:37 1994", 60000),
            ("-5", nil), ("nan", nil), ("1e99", nil), ("999999999", nil), ("soon", nil),
        ] as [(String, Int?)])
    func retryAfterIsACredibleWaitOrNone(value: String, milliseconds: Int?) {
        let response = Response(status: 429, headers: ["Date": "Sun, 06 Nov 1994 08:49:37 GMT", "retry-after": value])
        #expect(response.retryDelay(now: Instant(milliseconds: 0))?.milliseconds == milliseconds)
    }
}
