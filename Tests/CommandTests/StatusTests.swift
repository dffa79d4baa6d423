import SocialSync
import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

extension Harness {
    func snapshot(after delay: Duration = .zero, only: [String] = []) throws -> Snapshot {
        try Snapshot(config: engine().config, only: only, now: clock.now + delay)
    }
}

@Suite struct StatusTests {
    @Test func beforeTheFirstSyncEveryStreamIsListedAndNothingIsWritten() throws {
        let harness = try Shelves.harness(config: Shelves.config(token: #"{"env": "UNSET"}"#))
        let outcome = try Binary.run(["status"], in: harness.folder)
        #expect(outcome.status == 0)
        #expect(
            outcome.output == """
                STREAM      STATE      ENTRIES  GAPS  SYNCED  NEXT
                home/books  never run        0        never   due
                home/films  never run        0        never   due

                home: No sync has fetched this yet. Run 'socialsync sync'.

                """)
        #expect(try Binary.run(["status", "--check"], in: harness.folder).status == 1)
        #expect(Files.names(in: harness.folder.path) == ["config.json", "providers"])
    }

    @Test func countsEntriesGapsAndRejects() throws {
        let harness = try Shelves.harness { _ in
            Response(json: #"[{"id": 1}, {"id": 2}, {}]"#, headers: ["Link": "</books?page=2>; rel=\"next\""])
        }
        try harness.sync {
            $0.only = ["home/books"]
            $0.maxRequests = 1
        }
        let books = try #require(harness.snapshot(only: ["home/books"]).streams.first)
        #expect([books.entries, books.openGaps, books.rejects] == [2, 1, 1])
        #expect(books.state == .partial && !books.isStale)
    }

    @Test(arguments: [("6h", 11, false), ("6h", 13, true), ("5m", 1, false), ("5m", 2, true), ("once", 9000, false)])
    func nextRunAndStalenessGoByTheIntervalInTheConfigNow(every: String, hours: Int, isStale: Bool) throws {
        let harness = try Shelves.harness()
        try harness.sync()
        try harness.folder.write(
            Shelves.config(streams: #"[{"name": "books", "every": "\#(every)"}]"#), to: "config.json")
        let snapshot = try harness.snapshot(after: .hours(hours))
        #expect(snapshot.streams.map(\.nextRun) == [Duration(parsing: every).map { harness.clock.now + $0 }])
        #expect(snapshot.streams.map(\.isStale) == [isStale])
        #expect(snapshot.exitStatus == (isStale ? 1 : 0))
    }

    @Test func aSpentBudgetIsShownUntilItResetsAndPutsOffTheNextRun() throws {
        let harness = try Shelves.harness(config: Shelves.config(["home", "work"])) { _ in
            Response(json: "[]", headers: ["Left": "0", "Reset": "600"])
        }
        try harness.sync { $0.only = ["home/books"] }
        let snapshot = try harness.snapshot()
        let reset = harness.clock.now + .minutes(10)
        #expect(snapshot.budgets.map { "\($0.accounts) \($0.remaining) \($0.resetAt)" } == [#"["home"] 0 \#(reset)"#])
        #expect(snapshot.streams.map(\.nextRun).dropFirst() == [reset, harness.clock.now, harness.clock.now])
        #expect(try harness.snapshot(after: .minutes(11)).budgets.isEmpty)
        #expect(try harness.snapshot(only: ["work"]).budgets.isEmpty)
    }

    @Test(arguments: [(200, 0, "ok"), (404, 1, "failed"), (401, 3, "needs_login")])
    func everyFormatTellsTheStateAndCheckExitsByIt(reply: Int, exit: Int32, state: String) throws {
        let harness = try Shelves.harness(clock: VirtualClock(now: SystemClock().now)) { _ in
            Response(json: "[]", status: reply, headers: ["Left": "7", "Reset": "3600"])
        }
        try harness.sync()
        let quiet = try Binary.run(["status", "--check", "--quiet"], in: harness.folder)
        #expect(quiet.status == exit)
        #expect(quiet.output.split(separator: "\n").map { $0.prefix(14) } == (exit == 0 ? [] : ["home: HTTP \(reply)"]))

        let json = try JSONNode(parsing: Binary.run(["status", "--json"], in: harness.folder).output.bytes)
        let stream = try #require(json["streams"]?.elements.first)
        #expect(json["healthy"]?.bool == (exit == 0))
        #expect(stream["state"]?.string == state)
        #expect((stream["next_step"]?.string == nil) == (exit == 0))
        #expect(
            stream.members.map(\.name).joined(separator: " ")
                == "account stream network state stale entries open_gaps rejects every_seconds last_success_at "
                + "next_due_at error next_step expected warnings")

        let metrics = try Binary.run(["status", "--prometheus"], in: harness.folder).output.split(separator: "\n")
        #expect(metrics.contains(#"socialsync_stream_state{account="home",stream="books",state="\#(state)"} 1"#))
        #expect(metrics.contains { $0.hasPrefix("socialsync_budget_remaining_requests{") && $0.hasSuffix("} 7") })
    }

    @Test func readsNoTableThatGrowsWithTheRecords() throws {
        let harness = try Shelves.harness()
        try harness.sync()
        try Database(path: harness.folder.path + "/social.db", isReadOnly: false)
            .execute(script: "DROP TABLE entries; DROP TABLE posts; DROP TABLE items")
        #expect(try harness.snapshot().streams.map(\.entries) == [2, 2])
    }
}
