import SocialSync
import SocialSyncDemoProviders
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct RecurseTests {
    typealias RC = RecurseStandIn

    static let token = StandInAccount(provider: "recurse", auth: "token", secrets: ["token": RC.personalToken])
    static let oauth2 = StandInAccount(
        provider: "recurse",
        secrets: [
            "client_id": RC.clientID, "client_secret": RC.clientSecret, "access_token": RC.accessToken,
            "refresh_token": RC.refreshToken,
        ])

    static let provider = StandInProvider(
        user: token, make: ControlledRecurse.init(clock:), faultyPath: "/batches",
        faults: [
            FaultCase("batches", 401, #"{"message": "unauthorized"}"#, [:], .needsLogin),
            FaultCase("batches", 403, #"{"message": "forbidden"}"#, [:], .needsLogin),
            FaultCase("batches", 403, "<html>Blocked</html>", [:], .isRetried(thenSays: "403")),
            FaultCase("batches", 503, "<html>Down</html>", [:], .isRetried(thenSays: "503")),
        ])

    @Test func everyStreamIsPagedToItsEndThoughPagesAreShort() throws {
        let recurse = try ProviderRig(ControlledRecurse.init(clock:), Self.token)
        recurse.provider.limitPages(to: 25)
        try recurse.sync()
        #expect(try recurse.keys("profiles") == recurse.provider.profileIDs.sorted())
        #expect(try recurse.keys("batches").count == recurse.provider.batchCount)
        #expect(try recurse.keys("hub_visits").count == recurse.provider.visitCount)
        #expect(recurse.sent("offset", to: "/profiles") == ["0", "25", "50", "60"])
        #expect(recurse.sent("start_date", to: "/hub_visits") == ["2011-01-01", "2011-01-01", "2011-01-01"])
        #expect(
            try recurse.rows(
                "SELECT p.name, bio, url, attributes ->> 'interests' FROM accounts JOIN people p ON id = person_id")
                == [
                    "Mira Quill|I'm writing a tiny database.|https://www.recurse.com/directory/90001-mira-quill|"
                        + "Compilers and tea & toast"
                ])
        #expect(try recurse.rows("SELECT created_at FROM items WHERE remote_id = '910'") == ["2025-12-13"])
        #expect(try recurse.rows("SELECT max(at) FROM timeline WHERE author = 'Mira Quill'") == ["2026-01-01"])
    }

    @Test func noContactDetailsReachTheDatabaseEvenFromARejectedProfile() throws {
        let recurse = try ProviderRig(ControlledRecurse.init(clock:), Self.token)
        try recurse.sync()
        recurse.answer("/profiles", with: Response(json: #"[{"name": "No Id", "phone_number": "+1 212-555-0199"}]"#))
        try recurse.harness.sync(after: .days(1))
        #expect(try recurse.rows("SELECT count(*), count(raw) FROM rejects") == ["1|0"])
        let stored = try ["people", "posts", "entries"].flatMap { try recurse.rows("SELECT * FROM \($0)") }.joined()
        for detail in ["555-0", "2125550", "zoom.example", "@example.org"] { #expect(!stored.contains(detail)) }
    }

    @Test func theLastWeekOfVisitsIsReadAgain() throws {
        let recurse = try ProviderRig(ControlledRecurse.init(clock:), Self.token, streams: ["hub_visits"])
        try recurse.sync()
        for notes in ["Early", "Edited"] {
            recurse.provider.addVisit(notes: notes)
            try recurse.sync(force: true)
        }
        #expect(recurse.sent("start_date", to: "/hub_visits") == ["2025-12-26", "2025-12-26"])
        #expect(try recurse.keys("hub_visits").count == recurse.provider.visitCount)
        #expect(try recurse.rows("SELECT text FROM posts WHERE remote_id = '90001/2026-01-02'") == ["Edited"])
    }

    @Test func aVisitEnteredAheadHidesNoneBeforeIt() throws {
        let recurse = try ProviderRig(ControlledRecurse.init(clock:), Self.token, streams: ["hub_visits"])
        recurse.harness.transport.answer { [provider = recurse.provider] request in
            guard request.url.path.hasSuffix("/hub_visits") else { return provider.respond(to: request) }
            let isFirst = request.url[parameter: "page"] == "1"
            return Response(json: isFirst ? #"[{"person": {"id": 1, "name": "A"}, "date": "2026-09-09"}]"# : "[]")
        }
        for _ in 1...2 { try recurse.sync(force: true) }
        #expect(recurse.sent("start_date", to: "/hub_visits").first == "2011-01-01")
    }

    @Test func aMemberWhoLeavesIsMarkedAfterTwoWalksWithTokensRotating() throws {
        let recurse = try ProviderRig(ControlledRecurse.init(clock:), Self.oauth2, streams: ["profiles"])
        try recurse.sync()
        recurse.provider.removeProfile(id: "90031")
        for _ in 1...2 { try recurse.sync(after: .days(1)) }
        #expect(recurse.sent("", to: "/oauth/token").count == 1)
        #expect(try recurse.keys("profiles") == recurse.provider.profileIDs.sorted())
    }

    @Test(arguments: [token, oauth2])
    func notFoundForARevokedTokenNeedsALoginAndRemovesNothing(account: StandInAccount) throws {
        let recurse = try ProviderRig(ControlledRecurse.init(clock:), account, streams: ["batches"])
        try recurse.sync()
        recurse.provider.revokeTokens()
        for _ in 1...2 { #expect(try recurse.harness.sync { $0.force = true }.exitStatus == 3) }
        #expect(try recurse.keys("batches").count == recurse.provider.batchCount)
    }

    @Test func aLoginAndSyncWorkOverHTTP() throws {
        let recurse = ControlledRecurse(clock: SystemClock())
        let account = StandInAccount(
            provider: "recurse", secrets: ["client_id": RC.clientID, "client_secret": RC.clientSecret])
        let folder = try account.logInAndSync(at: recurse, streams: ["profiles"])
        #expect(try folder.rows("SELECT key FROM entries").sorted() == recurse.profileIDs.sorted())
        #expect(recurse.log.first?.request.url[parameter: "scope"] == nil)
    }
}
