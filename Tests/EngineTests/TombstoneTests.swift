import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// `deleted_when` and `placeholders`, from the descriptor to the rows.
@Suite struct TombstoneTests {
    private static let shape = """
        "post": {"extends": "note", "quote_of": {"shape": "post", "from": "$.quote"}, "like_count": "$.likes",
                 "deleted_when": {"$.gone": true},
                 "placeholders": {"text": ["[deleted]", "[removed]"], "author": "ghost", "like_count": -1}},
        """
    private static let stream = #""s": {"type": "timeline", "path": "/s", "records": "$.data", "shape": "post"}"#
    private static let whole =
        #"{"id": 1, "text": "Wrens", "at": "2025-05-01", "likes": 3, "tags": ["birds"], "author": {"id": "ann"}}"#

    private let worker: Harness

    init() throws { worker = try Harness(streams: Self.stream, shapes: Self.shape, handler: Feed([]).respond) }

    private func sync(_ records: String) throws {
        worker.answer(#"{"data": [\#(records)]}"#)
        #expect(try worker.force().exitStatus == 0)
    }

    @Test func aTombstoneKeepsEverythingUntilTheRecordComesBack() throws {
        let content = """
            SELECT text, created_at, like_count, author_id, raw, (SELECT tag FROM tags), (SELECT at FROM entries)
            FROM posts
            """
        try sync(Self.whole)
        let before = try worker.rows(content)
        try sync(#"{"id": 1, "gone": true, "text": "This post is gone", "tags": []}"#)
        #expect(try worker.rows(content) == before)
        #expect(try worker.rows("SELECT deleted_at = updated_at FROM posts") == ["1"])
        #expect(try worker.rows("SELECT rowid FROM posts_fts('wrens')") == ["1"])
        try sync(Self.whole)
        #expect(try worker.rows(content) == before)
        #expect(try worker.rows("SELECT deleted_at FROM posts") == ["NULL"])
        #expect(try worker.rows("SELECT count(*) FROM revisions") == ["0"])
    }

    @Test func aTombstoneOfAnUnknownRecordIsAnEmptyRow() throws {
        try sync(#"{"id": 1, "gone": true, "text": "This post is gone", "author": {"id": "nobody"}}"#)
        #expect(
            try worker.rows("SELECT remote_id, text, raw, seen_in_full, deleted_at NOTNULL FROM posts")
                == ["1|NULL|NULL|0|1"])
        #expect(try worker.rows("SELECT count(*) FROM people") == ["0"])
        #expect(try worker.live == ["1"])
    }

    @Test func aQuotedPostIsMarkedAndStaysLinked() throws {
        let quoted = "SELECT q.text, q.deleted_at NOTNULL FROM posts p JOIN posts q ON q.id = p.quote_of_id"
        try sync(#"{"id": 2, "quote": {"id": 1, "text": "Wrens"}}"#)
        try sync(#"{"id": 2, "quote": {"id": 1, "gone": true}}"#)
        #expect(try worker.rows(quoted) == ["Wrens|1"])
        try sync(#"{"id": 2}"#)
        #expect(try worker.rows(quoted) == ["Wrens|1"])
        try sync(#"{"id": 2, "quote": {"id": 1, "text": "Wrens"}}"#)
        #expect(try worker.rows(quoted) == ["Wrens|0"])
    }

    @Test func theLastCopyOnAPageDecides() throws {
        let real = #""quote": {"id": 1, "text": "Wrens"}"#
        try sync(#"{"id": 4, \#(real)}, {"id": 3, "quote": {"id": 1, "gone": true}}, {"id": 2, \#(real)}"#)
        #expect(try worker.rows("SELECT deleted_at FROM posts WHERE remote_id = '1'") == ["NULL"])
    }

    @Test func aPlaceholderLeavesItsColumnAndAnAbsentValueClearsIt() throws {
        let columns = "SELECT text, like_count, (SELECT remote_id FROM people WHERE id = author_id) FROM posts"
        try sync(Self.whole)
        try sync(#"{"id": 1, "text": "[removed]", "likes": 4, "author": {"id": "ghost"}}"#)
        #expect(try worker.rows(columns) == ["Wrens|4|ann"])
        #expect(try worker.rows("SELECT remote_id FROM people") == ["ann"])
        try sync(#"{"id": 1, "likes": -1}"#)
        #expect(try worker.rows(columns) == ["NULL|4|ann"])
        #expect(try worker.rows("SELECT old_value FROM revisions") == ["Wrens"])
    }

    @Test func aPlaceholderForNoColumnIsRefused() throws {
        try worker.describe(
            streams: Self.stream, shapes: #""post": {"extends": "note", "placeholders": {"txt": "x"}},"#)
        let error = #expect(throws: (any Error).self) { try worker.sync() }
        #expect("\(error as Any)".contains("placeholders.txt"))
    }
}
