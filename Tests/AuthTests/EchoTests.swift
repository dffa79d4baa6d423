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
