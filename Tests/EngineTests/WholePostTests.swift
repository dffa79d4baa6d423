import SocialSync
import SocialSyncTestSupport
import Testing

/// What belongs to a post besides its own columns: the post that it answers, and the words of its poll, card and media.
@Suite struct WholePostTests {
    private static let shape = """
        "post": {"extends": "note", "reply_to_remote_id": "$.parent.id", "reply_to": {"shape": "post", "from": "$.parent"},
                 "media": {"from": "$.pictures", "url": "$.url", "alt": "$.alt"},
                 "attributes": {"poll": "$.poll", "link_title": "$.card", "client": "$.client"}},
        """
    private static let stream = #""s": {"type": "timeline", "path": "/s", "records": "$.data", "shape": "post"}"#

    private let worker: Harness

    init() throws { worker = try Harness(streams: Self.stream, shapes: Self.shape, handler: Feed([]).respond) }

    private func sync(_ records: String) throws {
        worker.answer(#"{"data": [\#(records)]}"#)
        #expect(try worker.force().exitStatus == 0)
    }

    private func found(_ words: String...) throws -> [String] {
        try words.filter { try !worker.rows("SELECT rowid FROM posts_fts('\($0)')").isEmpty }
    }

    @Test func theAnsweredPostIsARowWithNoEntryAlsoWhenItComesLater() throws {
        try sync(#"{"id": 2, "text": "Oolong"}"#)
        try sync(#"{"id": 2, "text": "Oolong", "parent": {"id": 1, "text": "Which tea?"}}"#)
        let parent = "SELECT p.text FROM posts r JOIN posts p ON p.remote_id = r.reply_to_remote_id"
        #expect(try worker.rows(parent) == ["Which tea?"])
        #expect(try worker.live == ["2"])
    }

    @Test func aPostThatAnswersItselfIsOneRow() throws {
        try sync(#"{"id": 1, "text": "Whole", "parent": {"id": 1, "text": "Who…"}}"#)
        #expect(try worker.rows("SELECT text FROM posts") == ["Whole"])
    }

    @Test func searchFollowsPollsCardsAndDescriptionsThroughEdits() throws {
        try sync(#"{"id": 1, "poll": ["Oolong"], "card": "Kettles", "client": "Teapot", "pictures": []}"#)
        #expect(try found("oolong", "kettles", "teapot") == ["oolong", "kettles"])
        try sync(#"{"id": 1, "poll": [{"title": "Assam"}], "pictures": [{"url": "u", "alt": "Steam"}]}"#)
        #expect(try found("oolong", "assam", "steam") == ["assam", "steam"])
        try sync(#"{"id": 1, "poll": [{"title": "Assam"}], "pictures": [{"url": "u", "alt": "Mist"}]}"#)
        #expect(try found("steam", "mist") == ["mist"])
    }
}
