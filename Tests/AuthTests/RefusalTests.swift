import SocialSync
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// Which refused credentials are tried again, and when.
struct RefusalTests {
    struct Setup: Sendable, CustomTestStringConvertible {
        let testDescription: String
        var auth = #""type": "token", "headers": {"X-Token": "{secrets.token}"}"#
        var account = #""secrets": {"token": "fixed-token"}"#
        var errors = ""
    }

    private static let token = Setup(testDescription: "a token")
    private static let fixed = [
        token,
        Setup(
            testDescription: "a key in basic auth",
            auth: #""type": "basic", "username": "{secrets.token}", "password": """#),
        Setup(
            testDescription: "an access token", auth: Rig.oauth2,
            account: #""secrets": {"access_token": "fixed-token"}"#),
        Setup(
            testDescription: "an OAuth 1 key", auth: #""type": "oauth1""#,
            account: #""secrets": {"consumer_key": "the-key", "consumer_secret": "the-secret"}"#),
        Setup(
            testDescription: "a command", account: #""auth": {"command": ["echo", "{\"headers\": {\"A\": \"b\"}}"]}"#),
    ]
    private static let lasting = [
        Setup(
            testDescription: "a password", auth: #""type": "basic""#,
            account: #""secrets": {"username": "u", "password": "p"}"#),
        Setup(testDescription: "a dead grant", auth: Rig.oauth2, account: Rig.seeded),
        Setup(testDescription: "a rule", errors: #"{"when": {"status": 401}, "then": "login"}"#),
    ]

    private let isRefusing = Shared(true)

    private func refusedRig(_ setup: Setup = token) throws -> Rig {
        let rig = try Rig(auth: setup.auth, account: setup.account, errors: setup.errors) { [isRefusing] _ in
            isRefusing.value ? Response(json: #"{"error": "invalid_grant"}"#, status: 401) : Response(json: "[]")
        }
        #expect(try rig.sync().exitStatus == 3)
        return rig
    }

    private func requests(of rig: Rig, after delay: Duration) throws -> Int {
        try rig.harness.sync(after: delay)
        return rig.harness.requests.count
    }

    @Test(arguments: fixed, [false, true])
    func aFixedCredentialRecoversByItself(setup: Setup, storedByVersion1: Bool) throws {
        let rig = try refusedRig(setup)
        #expect(try rig.sync().errors.contains("It is tried again by itself"))
        if storedByVersion1 { try rig.rewriteRefusalAsVersion1() }
        isRefusing.value = false
        #expect(try rig.harness.sync(after: .hours(1)).exitStatus == 0)
        #expect(rig.harness.requests.count == 5)
    }

    @Test(arguments: lasting, [false, true])
    func otherRefusalsSendNothing(setup: Setup, storedByVersion1: Bool) throws {
        let rig = try refusedRig(setup)
        if storedByVersion1 { try rig.rewriteRefusalAsVersion1() }
        let report = try rig.sync(after: .days(30))
        #expect(report.exitStatus == 3 && !report.errors.contains("tried again"))
        #expect(rig.harness.requests.isEmpty)
    }

    @Test func aPlugInsRefusalSendsNothing() throws {
        struct Refusing: Authenticator {
            func authorize(_ request: Request) -> Request { request }
            func recover(from: Response, to: Request) -> Recovery { .needsLogin("The token was refused.") }
        }
        var schemes = AuthSchemes.builtIn
        schemes.register("own") { _ in Refusing() }
        let rig = try Rig(auth: #""type": "own""#, account: "") { _ in Response(status: 401) }
        for _ in 1...2 {
            #expect(try rig.harness.engine(schemes: schemes).sync().exitStatus == 3)
            try rig.rewriteRefusalAsVersion1()
            rig.harness.clock.advance(by: .days(30))
        }
        #expect(rig.harness.requests.count == 1)
    }

    @Test func pausesGrowFromAnHourToADayAndEachEndsInOneRequest() throws {
        let rig = try refusedRig()
        for hours in [1, 2, 4, 8, 16, 24, 24] {
            #expect(try requests(of: rig, after: .hours(hours) - .seconds(1)) == 0)
            #expect(try requests(of: rig, after: .seconds(1)) == 1)
        }
    }

    @Test func theOtherStreamsWaitForTheProbeAndThenGoTogether() throws {
        let rig = try refusedRig()
        let workers = InlineWorkers(clock: rig.harness.clock)
        let engine = try rig.harness.engine()
        var environment = engine.environment
        environment.workers = workers
        for (isRefused, mostAtOnce) in [(true, 1), (false, 4)] {
            isRefusing.value = isRefused
            rig.harness.clock.advance(by: .days(1))
            _ = try Engine(config: engine.config, environment: environment).sync()
            #expect(workers.mostAtOnce == mostAtOnce)
        }
    }

    @Test func acceptedCredentialsStartAgainFromAnHour() throws {
        let rig = try refusedRig()
        try rig.sync(after: .hours(1))
        isRefusing.value = false
        try rig.sync(after: .hours(2))
        isRefusing.value = true
        try rig.sync()
        #expect(try requests(of: rig, after: .hours(1)) == 1)
    }

    @Test func aPauseSetUnderAClockThatWasAheadDoesNotWaitForThatDate() throws {
        let rig = try refusedRig()
        #expect(try requests(of: rig, after: .days(-30)) == 1)
        #expect(try requests(of: rig, after: .minutes(1)) == 0)
    }
}

extension Rig {
    /// Version 1.0 stored a refusal's reason, without a time, a pause or a word of trying again.
    fileprivate func rewriteRefusalAsVersion1() throws {
        try forgetStored(["refused_at", "refusal_pause"])
        for (name, reason) in try credentials.values(for: "main") where name.hasSuffix("/refusal") {
            try credentials.update([name: reason.replacing(" " + AccountAuth.retryNotice, with: "")], for: "main")
        }
    }
}
