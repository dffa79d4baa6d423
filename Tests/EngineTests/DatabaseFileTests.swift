import SocialSync
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct DatabaseFileTests {
    @Test func theDatabaseIsPrivateAndInWALMode() throws {
        let worker = try Harness(streams: timeline(), handler: Feed([1]).respond)
        try worker.sync()
        #expect(Files.permissions(worker.folder.path + "/social.db") == 0o600)
        #expect(try worker.rows("PRAGMA journal_mode") == ["wal"])
    }

    @Test(
        arguments: [
            ("CREATE TABLE notes (text)", "not a socialsync database"),
            ("PRAGMA application_id = 1397965890; PRAGMA user_version = 999", "newer socialsync"),
            (nil, "not a SQLite database"),
        ] as [(String?, String)])
    func aForeignOrNewerFileIsRefusedUntouched(script: String?, error: String) throws {
        let worker = try Harness(streams: timeline(), handler: Feed([1]).respond)
        let path = try worker.folder.write(
            script == nil ? "A shopping list, which is no database." : "", to: "social.db")
        if let script { try worker.execute(script) }
        let before = try Files.read(path)
        let thrown = #expect(throws: (any Error).self) { try worker.sync() }
        #expect(thrown.map { "\($0)".contains(error) } == true)
        #expect(try Files.read(path) == before)
        #expect(Files.names(in: worker.folder.path) == ["config.json", "providers", "social.db"])
        #expect(worker.requests.isEmpty)
    }

    @Test func aPathThatCannotBeWrittenIsRefused() throws {
        let worker = try Harness(streams: timeline(), handler: Feed([1]).respond)
        try Files.createFolder(worker.folder.path + "/social.db")
        #expect(throws: Failure.self) { try worker.sync() }
        #expect(worker.requests.isEmpty)
    }

    @Test func aSecondSyncEndsAtOnce() throws {
        let worker = try Harness(streams: timeline(), handler: Feed([1]).respond)
        let second = Shared<SyncReport?>(nil)
        worker.transport.answer { [unowned worker] _ in
            second.value = try worker.engine().sync()
            return Response(json: #"{"data": []}"#)
        }
        try worker.sync()
        #expect(second.value?.wasLockedOut == true)
        #expect(worker.requests.count == 1)
    }

    @Test func aPageThatCannotBeWrittenEndsTheRunAndTheNextGoesOn() throws {
        let worker = try Harness(streams: timeline(byCursor, sinceID), handler: Feed((1...8).reversed()).respond)
        try worker.sync { $0.maxRequests = 1 }
        try worker.execute(
            "CREATE TRIGGER full BEFORE INSERT ON posts WHEN new.remote_id = '3' BEGIN SELECT raise(FAIL, 'full'); END")
        #expect(throws: DatabaseError.self) { try worker.sync() }
        #expect(try worker.live == texts(5...8))
        try worker.execute("DROP TRIGGER full")
        try worker.sync()
        #expect(try worker.live == texts(1...8))
    }
}
