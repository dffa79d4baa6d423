import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct StoredStateTests {
    @Test(arguments: ["{", "[]", #"{"pass": "two"}"#])
    func aDamagedWalkFailsItsStreamUntilAFullWalkReplacesIt(state: String) throws {
        let feed = Feed(1...3)
        let worker = try Harness(streams: collection(byCursor) + "," + timeline(named: "t"), handler: feed.respond)
        for _ in 1...2 { try worker.force() }
        try worker.execute("UPDATE walks SET state = '\(state)' WHERE stream = 's'")
        #expect(try worker.force().streams.map(\.state) == [.failed, .ok])
        #expect(worker.targets == ["/t"])
        #expect(try worker.lastError.contains("sync a/s --full"))
        feed.remove(3)
        for _ in 1...2 { #expect(try worker.sync { $0.full = true }.exitStatus == 0) }
        #expect(try worker.removed == ["3"])
    }

    @Test(arguments: ["left", "wait"]) func aDamagedLimitIsTakenAsSpentForAWhile(name: String) throws {
        let limits = #""rate_limits": [{"remaining": "Left"}],"#
        let worker = try Harness(streams: timeline(), descriptor: limits) { _ in
            Response(status: 429, headers: ["Left": "9", "Retry-After": "600"])
        }
        try worker.sync()
        worker.answer(#"{"data": []}"#)
        try worker.execute("UPDATE rate_limits SET state = 'x' WHERE name = '\(name)'")
        #expect(try worker.sync(after: .hours(1)) { $0.maxWait = .zero }.streams.map(\.state) == [.waiting])
        #expect(
            worker.warnings == [
                "the stored state of the limit '\(name)' cannot be read, so it is taken as spent for now"
            ])
        #expect(try worker.sync(after: .minutes(1)).streams.map(\.state) == [.ok])
    }
}
