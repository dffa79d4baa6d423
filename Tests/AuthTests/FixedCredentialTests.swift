import SocialSync
import SocialSyncDescriptors
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

struct FixedCredentialTests {
    private static let bearer = #""type": "token", "headers": {"Authorization": "Bearer {secrets.token}"}"#

    /// It takes only the header `accepted`.
    private func rig(auth: String = bearer, account: String, accepted: Shared<String?> = Shared("Bearer good")) throws
        -> Rig
    {
        try Rig(auth: auth, account: account) {
            $0.headers["Authorization"] == accepted.value ? Response(json: "[]") : Response(status: 401)
        }
    }

    @Test(
        arguments: [
            (
                #""type": "basic""#, #""username": "Aladdin", "password": "open sesame""#,
                "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==", ""
            ),
            (
                #""type": "basic", "username": "{secrets.token}", "password": """#, #""token": "key""#,
                "Basic a2V5Og==", ""
            ),
            (
                #""type": "token", "headers": {"Authorization": "K {secrets.consumer_key}, S {secrets.consumer_secret}"}"#,
                #""consumer_key": "k", "consumer_secret": "s""#, "K k, S s", ""
            ),
            (
                #""type": "token", "query": {"api_key": "{secrets.token}"}"#, #""token": "a&b c""#, nil,
                "api_key=a%26b%20c"
            ),
            (#""type": "none""#, #""token": {"env": "SOCIALSYNC_TEST_UNSET"}"#, nil, ""),
        ] as [(String, String, String?, String)])
    func credentialsGoWhereTheDescriptorSays(auth: String, secrets: String, header: String?, query: String) throws {
        let rig = try rig(auth: auth, account: #""secrets": {\#(secrets)}"#, accepted: Shared(header))
        #expect(try rig.sync().exitStatus == 0)
        #expect(rig.harness.requests.map(\.url.query) == Array(repeating: query, count: 5))
    }

    @Test(
        arguments: ["good\n".bytes, "\u{FEFF}good\r\n".bytes, [0xFF, 0xFE] + "g\0o\0o\0d\0\r\0\n\0".bytes] as [[UInt8]],
        [
            #"{"file": "secret"}"#, #"{"command": ["cat", "FOLDER/secret"]}"#,
        ])
    func aSecretIsReadAsPeopleSaveIt(bytes: [UInt8], source: String) throws {
        let rig = try rig(account: "")
        try Files.write(bytes, to: rig.harness.folder.path + "/secret")
        try rig.configure(#""secrets": {"token": \#(source.replacing("FOLDER", with: rig.harness.folder.path))}"#)
        #expect(try rig.sync().exitStatus == 0)
    }

    @Test(arguments: [
        ("null", "is not set"), (#""""#, "is not set"), (#"{"env": "SOCIALSYNC_TEST_UNSET"}"#, "SOCIALSYNC_TEST_UNSET"),
        (#"{"file": "absent"}"#, "/absent"), (#"{"command": ["false"]}"#, "exit status 1"),
        (#"{"command": ["true"]}"#, "printed nothing"), (#""good\nX-Other: 1""#, "several lines"),
    ])
    func anUnusableSecretFailsItsAccountBeforeAnyRequest(source: String, cause: String) throws {
        let rig = try rig(account: #""secrets": {"token": \#(source)}"#)
        let report = try rig.sync()
        #expect(report.exitStatus == 1)
        #expect(report.errors.contains("'token'") && report.errors.contains(cause))
        #expect(rig.harness.requests.isEmpty)
    }

    @Test(arguments: [true, false])
    func aRefusedTokenWaitsForAChangeOrALogin(changes: Bool) throws {
        let accepted = Shared<String?>("Bearer new")
        let rig = try rig(account: #""secrets": {"token": "good"}"#, accepted: accepted)
        try rig.sync()
        #expect(try rig.sync().exitStatus == 3)
        #expect(rig.harness.requests.isEmpty)
        if changes {
            try rig.configure(#""secrets": {"token": "new"}"#)
        } else {
            accepted.value = "Bearer good"
            try rig.login()
        }
        #expect(try rig.sync().exitStatus == 0)
    }

    @Test func withoutCredentialsARefusalFailsOnlyTheStream() throws {
        #expect(try rig(auth: #""type": "none""#, account: "").sync().exitStatus == 1)
    }

    /// The command prints `printed`, in which `$n` counts its runs.
    private func commandRig(printing printed: String) throws -> Rig {
        let rig = try rig(account: "", accepted: Shared("Bearer run-2"))
        let script = "echo >>\"$0.runs\"\nn=$(($(wc -l <\"$0.runs\")))\ncat <<END\n\(printed)\nEND\n"
        try rig.configure(#""auth": {"command": ["sh", "\#(rig.harness.folder.write(script, to: "headers"))"]}"#)
        return rig
    }

    @Test func anAuthCommandRunsAgainWhenItsHeadersAreRefused() throws {
        let rig = try commandRig(printing: #"{"headers": {"Authorization": "Bearer run-$n"}}"#)
        #expect(try rig.sync().exitStatus == 0)
        #expect(try rig.harness.folder.read("headers.runs").count == 2)
    }

    @Test(arguments: [#""expires_in": 600"#, #""expires_at": "2026-01-02T09:40:00Z""#, #""expires_at": 1767346800"#])
    func anAuthCommandRunsAgainBeforeItsExpiry(expiry: String) throws {
        let rig = try commandRig(printing: #"{"headers": {"Authorization": "Bearer run-$n"}, \#(expiry)}"#)
        let (account, environment) = try rig.opened()
        let auth = try AccountAuth(account: account, environment: environment)
        for (seconds, expected) in [(539, "Bearer run-1"), (1, "Bearer run-2")] {
            rig.harness.clock.advance(by: .seconds(seconds))
            #expect(try auth.authorize(Request(url: account.baseURL)).headers["Authorization"] == expected)
        }
    }

    @Test(arguments: [
        (#"{"headers": {"Authorization": "Bearer same"}}"#, 3), ("Bearer bare", 1), (#"{"headers": {"A b": "c"}}"#, 1),
        (#"{"headers": {"A": "b\nC: d"}}"#, 1),
    ])
    func anAuthCommandThatCannotHelpSaysSo(printed: String, exit: Int) throws {
        let report = try commandRig(printing: printed).sync()
        #expect(report.exitStatus == exit)
        #expect(report.errors.contains("auth command"))
    }
}
