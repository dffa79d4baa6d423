import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct BudgetTests {
    private static let empty = #"{"data": []}"#
    private let threeStreams = ["s", "t", "u"].map { timeline(named: $0) }.joined(separator: ",")

    private func told(scope: String = "account", _ more: String = "") -> String {
        #""rate_limits": [{"scope": "\#(scope)", "remaining": "Left", "reset": "Reset", \#(more)}],"#
    }

    @Test(arguments: [
        "2026-01-02T09:31:00.000000Z", "1767346260", "1767346260000", "60", "soon", "-5", "1e300", "99999999999",
    ])
    func aResetInAnyUnitOrNoneIsAboutAMinute(reset: String) throws {
        let worker = try Harness(streams: threeStreams, descriptor: told()) { _ in
            Response(json: Self.empty, headers: ["Left": "0", "Reset": reset])
        }
        try worker.sync { $0.maxWait = .zero }
        #expect(
            try worker.rows("SELECT DISTINCT next_due_at FROM streams WHERE state = 'waiting'") == [
                "2026-01-02T09:31:00Z"
            ])
        #expect(worker.warnings.isEmpty == (reset.hasPrefix("2026") || reset.hasPrefix("17") || reset == "60"))
    }

    @Test func aWarningIsNotRepeatedForEachPage() throws {
        let feed = Feed(1...6)
        let worker = try Harness(streams: timeline(byCursor), descriptor: told()) {
            Response(status: 200, headers: ["Left": "plenty"], body: feed.respond($0).body)
        }
        try worker.sync()
        #expect(worker.requests.count == 3)
        #expect(worker.warnings == ["Left is 'plenty', which is no number"])
    }

    @Test func aResetIsReadOnTheProvidersClock() throws {
        let worker = try Harness(streams: threeStreams, descriptor: told()) { _ in
            Response(
                json: Self.empty,
                headers: ["Left": "0", "Reset": "1767347460", "Date": "Fri, 02 Jan 2026 09:50:00 GMT"])
        }
        try worker.sync { $0.maxWait = .zero }
        #expect(try worker.rows("SELECT reset_at FROM rate_limits") == ["2026-01-02T09:31:00Z"])
    }

    @Test func aWaitOutlivesTheRunAndEvenForce() throws {
        let worker = try Harness(streams: timeline()) { _ in Response(status: 429, headers: ["Retry-After": "3600"]) }
        let start = worker.clock.now
        #expect(try worker.sync().exitStatus == 0)
        #expect(worker.clock.now == start)
        try worker.sync(after: .minutes(1))
        #expect(worker.requests.isEmpty)
        try worker.force()
        #expect(worker.requests.isEmpty)
        #expect(try worker.rows("SELECT state, next_due_at FROM streams") == ["waiting|2026-01-02T10:30:00Z"])
        worker.answer(Self.empty)
        try worker.sync(after: .hours(1))
        #expect(try worker.states == ["ok"])
    }

    @Test func endlessShortWaitsEndTheRun() throws {
        let worker = try Harness(streams: timeline()) { _ in Response(status: 429, headers: ["Retry-After": "0"]) }
        try worker.sync()
        #expect(worker.requests.count == 6)
        #expect(try worker.states == ["waiting"])
    }

    @Test(arguments: [
        ("account", "", 2), ("app", "", 1), ("provider", "", 1), ("account", #""per_endpoint": true"#, 6),
    ])
    func aSpentBudgetStopsExactlyThoseWhoShareIt(scope: String, more: String, requests: Int) throws {
        let worker = try Harness(streams: threeStreams, descriptor: told(scope: scope, more), others: ["b"]) { _ in
            Response(json: Self.empty, headers: ["Left": "0", "Reset": "900"])
        }
        try worker.sync()
        #expect(worker.requests.count == requests)
    }

    @Test func accountsOfDifferentAppsShareNoAppBudget() throws {
        let auth = #""auth": [{"type": "token", "headers": {"Key": "{secrets.token}"}}],"#
        let worker = try Harness(
            streams: threeStreams, descriptor: auth + told(scope: "app"), account: #""secrets": {"token": "key-NAME"}"#,
            others: ["b"]
        ) { _ in Response(json: Self.empty, headers: ["Left": "0", "Reset": "900"]) }
        try worker.sync()
        #expect(worker.requests.map { $0.headers["Key"] } == ["key-a", "key-b"])
    }

    @Test func requestsInFlightCountAndScarceBudgetGoesRound() throws {
        let left = Shared(2)
        let worker = try Harness(streams: threeStreams, descriptor: told(), others: []) { _ in
            left.value -= 1
            return Response(json: Self.empty, headers: ["Left": String(left.value), "Reset": "900"])
        }
        var served: [String] = []
        for _ in 1...3 {
            left.value = 2
            try worker.sync(after: .minutes(15)) { $0.force = true }
            served += worker.targets
        }
        #expect(served == ["/s", "/t", "/u", "/s", "/t", "/u"])
    }

    @Test func theLatestOfSeveralSpentWindowsDecides() throws {
        let limits =
            #""rate_limits": [{"remaining": "Hour", "reset": "Hour-End"}, {"remaining": "Day", "reset": "Day-End"}],"#
        let worker = try Harness(streams: timeline(), descriptor: limits) { _ in
            Response(status: 429, headers: ["Hour": "12", "Hour-End": "600", "Day": "0", "Day-End": "7200"])
        }
        try worker.sync()
        #expect(worker.requests.count == 1)
        #expect(try worker.rows("SELECT next_due_at FROM streams") == ["2026-01-02T11:30:00Z"])
    }

    @Test func aMovingWindowIsSleptThroughAndRememberedBetweenRuns() throws {
        let limits = #""rate_limits": [{"scope": "provider", "requests": 2, "per": "60s"}],"#
        let worker = try Harness(streams: timeline(byCursor), descriptor: limits, handler: Feed(1...10).respond)
        let start = worker.clock.now
        try worker.sync { $0.maxRequests = 2 }
        try worker.sync(after: .seconds(10)) { $0.maxWait = .seconds(5) }
        #expect(worker.requests.isEmpty)
        try worker.sync()
        #expect(try worker.live.count == 10)
        #expect(worker.clock.now - start == .seconds(120))
    }

    @Test func aPauseStopsTheWholeAppAndFailsTheRun() throws {
        let rule =
            #""concurrency": 1, "errors": [{"when": {"status": 402}, "then": "pause", "for": "6h", "message": "Buy credit."}],"#
        let worker = try Harness(streams: threeStreams, descriptor: rule, others: ["b"]) { _ in Response(status: 402) }
        #expect(try worker.sync().exitStatus == 1)
        #expect(worker.requests.count == 1)
        #expect(
            try worker.rows("SELECT DISTINCT last_error, next_due_at FROM streams") == [
                "paused: HTTP 402. Buy credit.|2026-01-02T15:30:00Z"
            ])
        #expect(try worker.force().exitStatus == 1)
        #expect(worker.requests.isEmpty)
    }

    @Test(arguments: [("", 16), (#""concurrency": 5"#, 5)])
    func accountsRunSideBySideWithinTheLimit(http: String, most: Int) throws {
        let worker = try Harness(streams: timeline(), others: texts(1...30), http: http, handler: Feed([]).respond)
        try worker.sync()
        #expect(worker.workers.mostAtOnce == most)
    }

    @Test func anAccountThatWaitsHoldsUpNoOther() throws {
        let auth = #""auth": [{"type": "token", "headers": {"Key": "{secrets.token}"}}],"#
        let feed = Feed(1...6)
        let worker = try Harness(
            streams: timeline(byCursor), descriptor: auth, account: #""secrets": {"token": "key-NAME"}"#, others: ["b"]
        ) {
            $0.headers["Key"] == "key-a" ? Response(status: 429, headers: ["Retry-After": "60"]) : feed.respond($0)
        }
        try worker.sync()
        #expect(try worker.rows("SELECT DISTINCT account, first_seen_at FROM entries") == ["b|2026-01-02T09:30:00Z"])
    }
}
