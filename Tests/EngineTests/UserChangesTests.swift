import SocialSync
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// What users do to their own database, with foreign keys off as they are in sqlite3.
@Suite struct UserChangesTests {
    private let worker: Harness
    private var path: String { worker.folder.path + "/social.db" }

    init() throws { worker = try Harness(streams: timeline(), handler: Feed([]).respond) }

    private func sync(_ records: String) throws {
        worker.answer(#"{"data": [\#(records)]}"#)
        #expect(try worker.force().exitStatus == 0)
    }

    @Test func addedColumnsKeepTheirValues() throws {
        let tables = ["people", "posts", "tags", "counts", "revisions"]
        func post(_ version: Int) -> String {
            #"{"id": 1, "text": "v\#(version)", "tags": ["a"], "author": {"id": 9, "followers": \#(version)}}"#
        }
        try sync(post(1))
        for table in tables { try worker.execute("ALTER TABLE \(table) ADD my_note; UPDATE \(table) SET my_note = 1") }
        try sync(post(2))
        #expect(try worker.rows("SELECT text, my_note FROM posts") == ["v2|1"])
        #expect(try worker.rows("SELECT value, my_note FROM counts") == ["2|1"])
        #expect(try worker.rows("SELECT old_value FROM revisions") == ["v1"])
    }

    @Test(arguments: ["OFF", "ON"]) func aDeletedPostLeavesNothingForTheNext(foreignKeys: String) throws {
        try sync(#"{"id": 1, "text": "kept"}, {"id": 2, "text": "draft", "tags": ["a"]}"#)
        try sync(#"{"id": 2, "text": "embarrassing", "tags": ["a"]}"#)
        try worker.execute("PRAGMA foreign_keys = \(foreignKeys); DELETE FROM posts WHERE remote_id = '2'; VACUUM")
        #expect(try worker.rows("SELECT entry_count FROM walks") == ["1"])
        #expect(try worker.rows("SELECT tag FROM tags UNION ALL SELECT old_value FROM revisions") == [])
        try sync(#"{"id": 3, "text": "banana"}"#)
        #expect(try worker.rows("SELECT id, post_id FROM entries ORDER BY id") == ["1|1", "3|3"])
        #expect(try worker.rows("SELECT rowid, text FROM posts_fts('banana OR embarrassing')") == ["3|banana"])
        #expect(try worker.rows("SELECT entry_count FROM walks") == ["2"])
    }

    @Test func deletingARemovedEntryLeavesTheCount() throws {
        try sync(#"{"id": 1}, {"id": 2}"#)
        try worker.execute(
            """
            UPDATE entries SET removed_at = at WHERE key = '2'; UPDATE walks SET entry_count = 1;
            DELETE FROM entries WHERE key = '2'
            """)
        #expect(try worker.rows("SELECT entry_count FROM walks") == ["1"])
    }

    @Test(arguments: Kind.allCases) func anEmptiedTableStartsAboveItsOldIDs(kind: Kind) throws {
        let store = try Store(path: path)
        func save(_ id: String) throws -> Int {
            let record = Record(
                kind: kind, type: "", remoteID: id, cells: kind.columns.map { _ in .null }, details: Details(),
                raw: nil, isPartial: true)
            return try store.transaction { try store.save(record, network: "test", now: "2026-01-02T00:00:00Z") }
        }
        #expect(try [save("a"), save("b")] == [1, 2])
        // The store stays open, as it does when rows are deleted during a sync.
        try worker.execute("DELETE FROM \(kind.table)")
        #expect(try [save("a"), save("c")] == [3, 4])
    }

    @Test func theIDOfAMergedRowIsNotUsedAgainInTheSameTransaction() throws {
        let store = try Store(path: path)
        func save(_ id: String, handle: String, match: MatchField? = nil) throws -> Int {
            let cells = Kind.person.columns.map { $0.key == "handle" ? Cell.text(handle) : .null }
            let record = Record(
                kind: .person, type: "", remoteID: id, cells: cells, details: Details(), raw: nil, isPartial: false,
                match: match)
            let export = match == nil ? nil : ExportStamp(madeAt: nil, savedAt: Instant(milliseconds: 0))
            return try store.save(record, network: "test", now: "2026-01-02T00:00:00Z", from: export)
        }
        let ids = try store.transaction {
            try [
                save("7", handle: "wren"), save("name:lark", handle: "lark", match: .handle),
                // The first has taken that handle, so the export's row is merged into theirs.
                save("7", handle: "lark"), save("8", handle: "finch"),
            ]
        }
        #expect(ids == [1, 2, 1, 3])
    }

    @Test func aLinkToADeletedRowStopsNothingAndHealsIfTheRecordComesBack() throws {
        let links = #""author": {"id": 9}, "quote": {"id": 5}"#
        try sync(#"{"id": 1, \#(links)}, {"id": 2, \#(links)}"#)
        try worker.execute("DELETE FROM people; DELETE FROM posts WHERE remote_id = '5'")
        try sync(#"{"id": 1, \#(links)}, {"id": 2, "text": "edited"}"#)
        #expect(
            try worker.rows("SELECT author_id, quote_of_id FROM posts WHERE seen_in_full ORDER BY remote_id")
                == ["2|4", "NULL|NULL"])
        #expect(try worker.rows("PRAGMA foreign_key_check") == [])
    }

    @Test func anAccountGoesOnWhenItsOwnPersonIsDeleted() throws {
        try worker.describe(
            streams: #""me": {"type": "identity", "path": "/me", "shape": "user"},"#
                + timeline(#""query": {"user": "{me.id}"}"#))
        worker.answer(#"{"id": 9, "data": [{"id": 1}]}"#)
        try worker.sync()
        try worker.execute("DELETE FROM people")
        #expect(try worker.sync(after: .days(2)).exitStatus == 0)
        #expect(try worker.rows("SELECT p.id, remote_id FROM accounts JOIN people p ON p.id = person_id") == ["2|9"])
    }

    @Test func theLogShrinksAfterALongReader() throws {
        let store = try #require(try Store.lockingForSync(path: path))
        let reader = try Database(path: path, isReadOnly: true)
        try reader.execute(script: "BEGIN; SELECT count(*) FROM posts")
        try store.database.execute(script: "CREATE TABLE my_filler AS SELECT zeroblob(60000000) AS bytes")
        #expect(try #require(Files.size(path + "-wal")) > 60_000_000)
        try reader.execute(script: "COMMIT")
        try store.database.execute(script: "INSERT INTO my_filler VALUES (1); INSERT INTO my_filler VALUES (2)")
        #expect(try #require(Files.size(path + "-wal")) <= 48 << 20)
    }

    @Test func aDamagedDatabaseGetsANextStep() throws {
        try sync(#"{"id": 1}"#)
        try Files.write(Array(Files.read(path).prefix(100_000)), to: path)
        let error = try #require(throws: DatabaseError.self) { try worker.force() }
        #expect(error.description.hasPrefix("\(path) is damaged"))
        #expect(error.description.contains("Restore it from a backup"))
    }

    @Test func aDamagedCredentialsFileIsNotBlamedOnTheDatabase() throws {
        let file = try worker.folder.write(String(repeating: "x", count: 5000), to: "social.credentials")
        let error = try #require(throws: DatabaseError.self) { try CredentialFile(path: file).values(for: "a") }
        #expect(error.description.hasPrefix(file))
        #expect(error.description.contains("socialsync login"))
        #expect(!error.description.contains("\"database\""))
    }
}
