/// A moment, to the millisecond.
package struct Instant: Hashable, Comparable, Sendable, CustomStringConvertible {
    /// Milliseconds since 1970-01-01T00:00:00Z.
    package let milliseconds: Int

    /// Years 1 to 9999, so that the text form always sorts and arithmetic never overflows.
    private static let range = -62_135_596_800_000...253_402_300_799_999

    package static let distantPast = Instant(milliseconds: range.lowerBound)
    package static let distantFuture = Instant(milliseconds: range.upperBound)

    package init(milliseconds: Int) {
        self.milliseconds = min(max(milliseconds, Self.range.lowerBound), Self.range.upperBound)
    }

    /// Nil for a number that is no date in the years 1 to 9999.
    package init?(epochSeconds: Double) {
        guard let milliseconds = Int(exactly: (epochSeconds * 1000).rounded()), Self.range.contains(milliseconds)
        else { return nil }
        self.milliseconds = milliseconds
    }

    /// Rounded down, also before 1970.
    package var epochSeconds: Int { (milliseconds < 0 ? milliseconds - 999 : milliseconds) / 1000 }

    /// Such as `2026-01-02T09:30:00Z`.
    package var description: String { Gregorian.iso8601(epochSeconds: epochSeconds) }

    /// Such as `2026-01-02`, in UTC.
    package var day: String { String(utf8: description.utf8.prefix(10)) }

    /// Such as `Fri, 02 Jan 2026 09:30:00 GMT`.
    package var httpDate: String {
        let daysSinceYearOne = (milliseconds - Self.range.lowerBound) / 86_400_000
        let weekday = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"][daysSinceYearOne % 7]
        let parts = description.split(whereSeparator: "-TZ".contains)
        let month = Gregorian.monthNames[(Int(parts[1]) ?? 1) - 1]
        return "\(weekday), \(parts[2]) \(month) \(parts[0]) \(parts[3]) GMT"
    }

    package static func < (a: Instant, b: Instant) -> Bool { a.milliseconds < b.milliseconds }
    package static func + (a: Instant, b: Duration) -> Instant {
        Instant(milliseconds: a.milliseconds + b.milliseconds)
    }
    package static func - (a: Instant, b: Duration) -> Instant {
        Instant(milliseconds: a.milliseconds - b.milliseconds)
    }
    package static func - (a: Instant, b: Instant) -> Duration { .milliseconds(a.milliseconds - b.milliseconds) }
}
