import SocialSync
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// What is stored of a reply that repeats what was sent.
struct EchoTests {
    private static let bearer = #""type": "token", "headers": {"X-Token": "{secrets.token}"}"#

    /// `echo` is the inside of a JSON string.
    private func storedText(echo: String, account: String) throws -> [String] {
        let rig = try Rig(auth: Self.bearer, account: account) { _ in
            Response(json: #"[{"id": 1, "text": "\#(echo)"}]"#)
        }
        #expect(try rig.sync().exitStatus == 0)
        return try rig.harness.rows("SELECT text FROM posts")
    }

    @Test(arguments: [
        ("tok+en/of+mine==", #"tok\u002Ben\/of+mine\u003d\u003D"#), ("tok+en/of+mine==", "tok%2ben/of%2Bmine%3d%3D"),
        ("tok+en/of+mine==", "tok%252Ben%252fof%252Bmine%253D%253D"), ("token-of-mine", #"\u0074oken%2Dof-min%65"#),
        ("token/of=mine", #"token\\\/of\\u003dmine"#), ("token=of=mine", #"token\u00253Dof=mine"#),
        ("a token of mine", "a+token%20of mine"), ("tökén-of-😀-mine", #"t\u00f6k%C3%A9n-of-\ud83d\ude00-mine"#),
        ("token%41of%mine", "token%2541of%25mine"), (#"to"ken\of-mine"#, #"to\"ken\\of-mine"#),
    ])
    func aSecretIsCutOutInAnySpelling(secret: String, echo: String) throws {
        let account = #""secrets": {"token": \#(JSONValue(secret).text)}"#
        #expect(try storedText(echo: "100%\(echo).", account: account) == ["100%[redacted]."])
    }

    @Test func aSecretInALinkHeaderIsNeitherStoredNorSentAsItsMask() throws {
        let link = #"</list1?page=2&access_token=token%2dof-mine>; rel="next""#
        let rig = try Rig(auth: Self.bearer, account: #""secrets": {"token": "token-of-mine"}, "streams": ["list1"]"#) {
            Response(json: #"[{"id": 1}]"#, headers: $0.url.query.isEmpty ? ["Link": link] : [:])
        }
        let paged = Rig.descriptor(auth: Self.bearer).replacing(
            #""path""#, with: #""paging": {"type": "link"}, "path""#)
        try rig.harness.folder.write(paged, to: "providers/test.json")
        try rig.harness.sync { $0.maxRequests = 1 }
        let state = try rig.harness.rows("SELECT state FROM walks").joined()
        #expect(state.contains("page=2") && !state.contains("mine"))
        try rig.harness.sync()
        #expect(rig.harness.targets.last == "/list1?page=2")
    }

    @Test(arguments: [("ISO-8859-1", 0, ["é [redacted]"]), ("x-runes", 1, [])])
    func aReplyIsConvertedBeforeItIsScrubbed(charset: String, exit: Int, texts: [String]) throws {
        let rig = try Rig(auth: Self.bearer, account: #""secrets": {"token": "tokén-of-mine"}"#) { _ in
            let latin1 = #"[{"id": 1, "text": "é tokén-of-mine"}]"#.unicodeScalars.map { UInt8($0.value) }
            return Response(status: 200, headers: ["Content-Type": "text/json; charset=\(charset)"], body: latin1)
        }
        let report = try rig.sync()
        #expect(report.exitStatus == exit && report.errors.contains("charset 'x-runes'") == (exit == 1))
        #expect(try rig.harness.rows("SELECT text FROM posts") == texts)
    }

    @Test func textThatOnlyResemblesASecretStays() throws {
        let stored = try storedText(
            echo: #"token-of-min\u0066 %2 \\"#, account: #""secrets": {"token": "token-of-mine"}"#)
        #expect(stored == [#"token-of-minf %2 \"#])
    }

    @Test(arguments: [
        ("Accept", false), ("X-User", false), ("X-Account-Id", false), ("X-Auth-Email", false), ("X-Api-Key", true),
        ("X-Session-Id", true), ("X-Unheard-Of", true),
    ])
    func onlyTheSecretsAmongACommandsHeadersAreCutOut(name: String, isCut: Bool) throws {
        let printed = JSONValue(#"{"headers": {"\#(name)": "a-printed-value"}}"#).text
        let stored = try storedText(echo: "a-printed-value", account: #""auth": {"command": ["echo", \#(printed)]}"#)
        #expect(stored == [isCut ? "[redacted]" : "a-printed-value"])
    }
}
