import SocialSyncHTTP
import SocialSyncSupport
import Testing

@Suite struct TextTests {
    @Test(arguments: [
        ("", ""), ("f", "Zg=="), ("fo", "Zm8="), ("foo", "Zm9v"), ("foob", "Zm9vYg=="), ("fooba", "Zm9vYmE="),
        ("foobar", "Zm9vYmFy"),
    ])
    func base64MatchesRFC4648(plain: String, encoded: String) {
        #expect(plain.bytes.base64 == encoded)
        #expect([UInt8](base64: encoded) == plain.bytes)
    }

    @Test func base64ForURLsHasItsOwnSymbolsAndNoPadding() {
        let bytes: [UInt8] = [0xFB, 0xFF]
        #expect(bytes.base64 == "+/8=")
        #expect(bytes.base64URL == "-_8")
    }

    @Test(arguments: ["Z", "Zg==Zg==", "Zm 9v", "é"])
    func malformedBase64IsRefused(text: String) { #expect([UInt8](base64: text) == nil) }

    @Test(arguments: [
        ("aZ09-._~", "aZ09-._~"), ("a b+c*", "a%20b%2Bc%2A"), ("100%", "100%25"), ("☃\0", "%E2%98%83%00"),
    ])
    func percentEncodingKeepsOnlyUnreservedCharacters(plain: String, encoded: String) {
        #expect(plain.percentEncoded() == encoded)
        #expect(encoded.percentDecoded == plain)
    }

    @Test func formKeepsOrderRepeatsAndStrayPercents() {
        let form = Form(parsing: "a=1+2&b&&a=%2b=&c=%G1%")
        #expect(form.pairs.map { [$0.name, $0.value] } == [["a", "1 2"], ["b", ""], ["a", "+="], ["c", "%G1%"]])
    }

    @Test(arguments: [("abc", "abc"), ("abcd", "ab…"), ("e\u{301}e\u{301}e\u{301}", "ééé")])
    func longTextEndsInAnEllipsis(text: String, expected: String) { #expect(text.shortened(to: 3) == expected) }

    @Test func combiningMarksCannotEscapeACut() {
        let shortened = ("a" + String(repeating: "\u{301}", count: 5000)).shortened(to: 20)
        #expect(shortened.unicodeScalars.count <= 201 && shortened.hasSuffix("…"))
    }

    @Test func printableTextCannotSteerATerminal() { #expect("a\u{1B}[2J\r\n\u{202E}é".printable == "a [2J   é") }

    @Test(
        arguments: [("strems", "streams"), ("AUTH", "auth"), ("atuh", "auth"), ("zebra", nil)] as [(String, String?)])
    func slipsGetTheNearestWord(typed: String, expected: String?) {
        #expect(["auth", "streams", "shapes"].nearest(to: typed) == expected)
    }
}
