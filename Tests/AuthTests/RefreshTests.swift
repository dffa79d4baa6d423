import SocialSync
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

struct RefreshTests {
    private let provider = RotatingProvider()

    private func expiredRig(errors: String = "") throws -> Rig {
        provider.expire()
        return try Rig(errors: errors, handler: provider.respond)
    }

    @Test func aDeadGrantCostsOneTokenRequestAndHoldsUpNoOtherAccount() throws {
        provider.state.update { $0.isRevoked = true }
        let rig = try Rig { [provider] in
            $0.url.host == "other.example" ? Response(json: "[]") : provider.respond(to: $0)
        }
        try rig.configure(
            #"\#(Rig.seeded)}, "other": {"provider": "test", "origin": "https://other.example", \#(Rig.seeded)"#)
        var tokenRequests = 0
        var messages = Set<String?>()
        for run in 0..<3 {
            let report = try rig.sync()
            #expect(report.exitStatus == 3)
            #expect(report.streams.allSatisfy { $0.status == ($0.account == "main" ? "needs_login" : "ok") })
            #expect(run == 0 || rig.harness.requests.allSatisfy { $0.url.host == "other.example" })
            tokenRequests += rig.tokenRequests.count
            messages.insert(report.streams[0].error)
        }
        #expect(tokenRequests == 1)
        #expect(messages.count == 1)
    }

    @Test(arguments: [
        (503, "", "", 1), (429, "{}", "", 1), (200, "<html>", "", 1), (200, "{}", "", 1), (403, "<html>", "", 1),
        (401, "<!DOCTYPE html><p>Blocked", "", 1), (404, "", "", 1), (302, "", "", 1),
        (401, #"{"error": "invalid_client"}"#, "", 1),
        (401, #"{"error": 401}"#, #"Basic realm="x""#, 1), (200, "error=incorrect_client_credentials", "", 1),
        (400, #"{"error": "unauthorized_client", "error_description": "invalid client secret"}"#, "", 1),
        (400, #"{"error": "busy"}"#, "", 1),
        (400, #"{"error": "invalid_request"}"#, "", 3), (400, #"{"error": "unauthorized_client"}"#, "", 3),
        (200, #"{"error": "invalid_grant"}"#, "", 3), (400, #"{"error": 400}"#, "", 3), (401, "{}", "", 3),
        (200, "error=bad_refresh_token", "", 3), (200, #"{"gone": true}"#, "", 3),
    ])
    func onlyADeadGrantAsksForALogin(status: Int, body: String, challenge: String, exit: Int) throws {
        let rig = try expiredRig(
            errors: #"{"when": {"$.error": "busy"}, "then": "retry"}, {"when": {"$.gone": true}, "then": "login"}"#)
        provider.state.update {
            $0.fault = Response(json: body, status: status, headers: ["WWW-Authenticate": challenge])
        }
        #expect(try rig.sync().exitStatus == exit)
        provider.state.update { $0.fault = nil }
        #expect(try rig.sync(after: .hours(1)).exitStatus == (exit == 3 ? 3 : 0))
    }

    @Test(arguments: [true, false])
    func aTokenIssuedUnderAClockThatWasAheadIsRenewed(byVersion1: Bool) throws {
        let rig = try expiredRig()
        try rig.sync(after: .days(30))
        if byVersion1 { try rig.forgetStored(["issued_at"]) }
        for renewals in [1, 0] {
            #expect(try rig.sync(after: renewals == 1 ? .days(-30) : .seconds(-5)).exitStatus == 0)
            #expect(rig.tokenRequests.count == renewals)
        }
    }

    @Test func streamsRefusedTogetherShareOneRefresh() throws {
        let rig = try expiredRig()
        let (account, environment) = try rig.opened()
        let auth = try AccountAuth(account: account, environment: environment)
        let request = Request(url: try #require(WebAddress("https://api.example/list1")))
        let inFlight = try (0..<5).map { _ in try auth.authorize(request) }
        for rejected in inFlight {
            #expect(try auth.recover(from: Response(status: 401), to: rejected) == .retry)
        }
        #expect(rig.tokenRequests.count == 1)
        #expect(try auth.authorize(request).headers["Authorization"] == "Bearer access-2")
    }

    @Test(arguments: [
        ("3600", 3539, 0), ("3600", 3540, 1), (#""3600""#, 3540, 1), ("3600.0", 3540, 1), ("5", 3, 0), ("5", 4, 1),
        ("null", 99999, 0), ("0", 10, 0), ("-1", 10, 0), (#""soon""#, 10, 0), ("1e300", 10, 0),
    ])
    func aTokenIsRenewedShortlyBeforeACredibleExpiry(lifetime: String, age: Int, refreshes: Int) throws {
        provider.state.update { $0.lifetime = lifetime }
        let rig = try expiredRig()
        try rig.sync()
        #expect(rig.tokenRequests.count == 1)
        #expect(try rig.sync(after: .seconds(age)).exitStatus == 0)
        #expect(rig.tokenRequests.count == refreshes)
        #expect(rig.harness.requests.count == 5 + refreshes)
    }

    @Test func aTokenServesToItsEndWhileTheEndpointIsDown() throws {
        let rig = try expiredRig()
        try rig.sync()
        provider.state.update { $0.fault = Response(status: 503) }
        #expect(try rig.sync(after: .seconds(3550)).exitStatus == 0)
        #expect(rig.tokenRequests.count == 1)
    }

    @Test(arguments: [#"{"access_token": "access-1"}"#, "access_token=access-1&token_type=bearer\n"])
    func aReplyWithoutARefreshTokenKeepsTheOldOne(reply: String) throws {
        let rig = try Rig { [provider] request in
            guard request.url.path == "/token" else { return provider.respond(to: request) }
            provider.state.update { $0.isExpired = false }
            return Response(json: reply)
        }
        for _ in 0..<2 {
            provider.expire()
            #expect(try rig.sync().exitStatus == 0)
            #expect(rig.tokenRequests.map { $0.form["refresh_token"] } == ["refresh-1"])
        }
    }

    @Test(arguments: [(401, "invalid_token", 1, 1, "refused too"), (403, "insufficient_scope", 0, 1, "'read:likes'")])
    func aChallengeSaysWhetherToRefresh(status: Int, error: String, refreshes: Int, exit: Int, told: String) throws {
        let rig = try Rig(account: Rig.seeded + #", "streams": ["list1"]"#) { [provider] request in
            request.url.path == "/token"
                ? provider.respond(to: request)
                : Response(
                    status: status, headers: ["WWW-Authenticate": #"Bearer error="\#(error)", scope="read:likes""#])
        }
        let report = try rig.sync()
        #expect(report.exitStatus == exit)
        #expect(report.errors.contains(told))
        #expect(rig.tokenRequests.count == refreshes)
    }

    @Test func aStoredPasswordLogsInOnceMoreAndAWrongOneOnlyOnce() throws {
        func account(_ password: String) -> String {
            #""secrets": {\#(Rig.app), "username": "wren", "password": "\#(password)"}"#
        }
        let rig = try Rig(
            auth: Rig.oauth2 + #", "grants": ["password"]"#, account: account("wrong"), handler: provider.respond)
        for expected in [["password"], []] {
            #expect(try rig.sync().exitStatus == 3)
            #expect(rig.tokenRequests.map { $0.form["grant_type"] } == expected)
        }
        try rig.configure(account("right"))
        #expect(try rig.sync().exitStatus == 0)
        provider.state.update { $0.isRevoked = true }
        #expect(try rig.sync().exitStatus == 0)
        #expect(rig.tokenRequests.map { $0.form["grant_type"] } == ["refresh_token", "password"])
    }

    @Test(arguments: [0, 1])
    func aFailingStoreLosesNoRefreshToken(writesBeforeFailure: Int) throws {
        let rig = try expiredRig()
        let store = FailingStore(file: CredentialFile(path: rig.harness.folder.path + "/social.credentials"))
        let auth = try AccountAuth(
            account: rig.opened().account, environment: rig.harness.engine().authEnvironment(store))
        let request = Request(url: try #require(WebAddress("https://api.example/list1")))
        let rejected = try auth.authorize(request)
        store.writesLeft.value = writesBeforeFailure
        #expect(complaint { _ = try auth.recover(from: Response(status: 401), to: rejected) } == "The disk is full.")
        #expect(rig.tokenRequests.count == writesBeforeFailure)
        store.writesLeft.value = .max
        _ = try auth.recover(from: Response(status: 401), to: rejected)
        #expect(try rig.sync().exitStatus == 0)
        #expect(provider.state.value.generation == 2)
    }
}

private struct FailingStore: CredentialStore {
    let file: CredentialFile
    let writesLeft = Shared(Int.max)

    func values(for account: String) throws -> [String: String] { try file.values(for: account) }

    func update(_ changes: [String: String?], for account: String) throws {
        guard writesLeft.value > 0 else { throw Failure("The disk is full.") }
        writesLeft.value -= 1
        try file.update(changes, for: account)
    }

    func withLock<T>(for account: String, _ body: () throws -> T) throws -> T { try file.withLock(for: account, body) }
}
