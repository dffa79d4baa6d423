import SocialSyncHTTP
import SocialSyncSupport
import Testing

@Suite struct CharsetTests {
    private func text(of body: [UInt8], charset: String, status: Int = 200) throws(Failure) -> String {
        let response = Response(status: status, headers: ["Content-Type": "text/json; Charset=\(charset)"], body: body)
        return String(utf8: try response.inUTF8().body)
    }

    @Test(
        arguments: [
            ("ISO-8859-1", [0x63, 0xE9], "cé"), ("\"latin1\"", [0x93, 0x80], "“€"), ("Shift_JIS", [0x93, 0xFA], "日"),
            ("utf-16le", [0x5B, 0, 0x5D, 0], "[]"), ("UTF-16", [0xFE, 0xFF, 0, 0xE9], "é"),
        ] as [(String, [UInt8], String)])
    func aReplyIsReadInItsCharset(charset: String, body: [UInt8], expected: String) throws {
        #expect(try text(of: body, charset: charset) == expected)
    }

    @Test(arguments: ["ISO-8859-1", "utf8mb4", "utf-16", "utf-8"])
    func mislabelledUTF8StaysAsItIs(charset: String) throws {
        for clean in ["plain", "café", "\u{FFFD}"] { #expect(try text(of: clean.bytes, charset: charset) == clean) }
        #expect(try text(of: "café ".bytes + [0xE2, 0x82], charset: charset) == "café \u{FFFD}")
    }

    @Test(arguments: [
        ("x-runes", "the reply declares the charset 'x-runes', but this system does not know that charset"),
        ("euc-jp", "the reply declares the charset 'euc-jp', but byte 1 is no character of that charset"),
    ])
    func whatCannotBeReadIsRefusedUnlessItIsAnError(charset: String, message: String) throws {
        #expect(throws: Failure(message)) { try text(of: [0x61, 0xFF], charset: charset) }
        #expect(try text(of: [0x61, 0xFF], charset: charset, status: 429) == "a\u{FFFD}")
    }
}
