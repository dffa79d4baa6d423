import SocialSyncDemoProviders
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// `login` and `logout` as a user runs them, against a stand-in over HTTP.
final class LoginCommandTests {
    private let standIn = Controlled(RecurseStandIn(clock: SystemClock()))
    private let isAPIDown = Shared(false)
    private let folder: ScratchFolder
    private let server: LoopbackServer

    init() throws {
        server = try LoopbackServer(handler: { [standIn, isAPIDown] request in
            isAPIDown.value && request.url.path.hasPrefix("/api") ? Response(status: 503) : standIn.respond(to: request)
        })
        folder = try ScratchFolder()
        try folder.write(
            """
            {"format": 1, "id": "test", "base_url": "https://api.example/api/v1",
             "auth": [{"type": "oauth2", "authorize_url": "https://api.example/oauth/authorize",
                       "token_url": "https://api.example/oauth/token", "revoke_url": "https://api.example/oauth/revoke"}],
             "shapes": {"user": {"kind": "person", "id": "$.id", "name": "$.name"}},
             "streams": {"me": {"type": "identity", "path": "/profiles/me", "shape": "user"}}}
            """, to: "providers/test.json")
        let account = """
            "origin": "\(server.origin)", "redirect_uri": "http://127.0.0.1:0/callback",
            "secrets": {"client_id": "\(RecurseStandIn.clientID)", "client_secret": "\(RecurseStandIn.clientSecret)"}
            """
        try folder.write(Rig.config(account), to: "config.json")
    }

    deinit { server.stop() }

    @discardableResult
    private func login(_ options: String...) throws -> Binary.Outcome {
        let binary = try Binary(["login", "main"] + options, in: folder)
        let pastes = options.contains("--paste")
        let answer = try Browser.visit(binary.line(startingWith: "http"), openingCallback: !pastes)
        if pastes { binary.type(answer + "\n") }
        return try binary.finish()
    }

    private func sync() throws -> Int32 { try Binary.run(["sync", "--force"], in: folder).status }

    @Test(arguments: ["--no-browser", "--paste"])
    func standardOutputHasTheAddressAndWhoIsLoggedIn(option: String) throws {
        #expect(try sync() == 3)
        let outcome = try login(option)
        let name = try #require(folder.rows("SELECT name FROM people").first)
        #expect(outcome.output.split(separator: "\n").dropFirst() == ["main: logged in as \(name)"])
        #expect(outcome.status == 0)
        #expect(try folder.rows("SELECT state FROM streams") == ["ok"])
        #expect(try sync() == 0)
    }

    @Test(arguments: [(Consent.refused, "refused"), (.asSecondUser, "add a second account")])
    func aRefusalOrAnotherPersonLeavesTheOldLogin(consent: Consent, told: String) throws {
        try login()
        standIn.setConsent(consent)
        let outcome = try login()
        #expect(outcome.status == 3)
        #expect(outcome.errors.contains(told))
        #expect(try sync() == 0)
        #expect(try folder.rows("SELECT count(*) FROM people") == ["1"])
    }

    @Test func aLoginOfUnknownOwnerIsKeptOnlyIfThereIsNoOther() throws {
        for (consent, told) in [(Consent.asFirstUser, "The login is kept"), (.asSecondUser, "Nothing has changed")] {
            standIn.setConsent(consent)
            isAPIDown.value = true
            #expect(try login().errors.contains(told))
            isAPIDown.value = false
            #expect(try sync() == 0)
        }
    }

    @Test func logoutRevokesAndKeepsTheData() throws {
        try login()
        let outputs = try (0..<2).map { _ in try Binary.run(["logout", "main"], in: folder).output }
        #expect(outputs == ["main: logged out, and its tokens are revoked\n", "main: no token is stored\n"])
        #expect(try Binary.run(["sync"], in: folder).status == 3)
        #expect(try folder.rows("SELECT count(*) FROM people") == ["1"])
    }

    @Test(arguments: [["login", "mian"], ["logout", "mian"], ["login", "main", "--grant", "password"]])
    func badUsageSendsNothing(arguments: [String]) throws {
        #expect(try Binary.run(arguments, in: folder).status == 2)
        #expect(standIn.log.isEmpty)
    }
}
