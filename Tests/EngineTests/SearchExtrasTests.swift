import SocialSync
import SocialSyncTestSupport
import Testing

/// Search finds a post by the words of its poll, card and media.
@Suite struct SearchExtrasTests {
    private static let shape = """
        "post": {"extends": "note", "media": {"from": "$.pictures", "url": "$.url", "alt": "$.alt"},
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

    @Test func searchFollowsPollsCardsAndDescriptionsThroughEdits() throws {
        try sync(#"{"id": 1, "poll": ["Oolong"], "card": "Kettles", "client": "Teapot", "pictures": []}"#)
        #expect(try found("oolong", "kettles", "teapot") == ["oolong", "kettles"])
        try sync(#"{"id": 1, "poll": [{"title": "Assam"}], "pictures": [{"url": "u", "alt": "Steam"}]}"#)
        #expect(try found("oolong", "assam", "steam") == ["assam", "steam"])
        try sync(#"{"id": 1, "poll": [{"title": "Assam"}], "pictures": [{"url": "u", "alt": "Mist"}]}"#)
        #expect(try found("steam", "mist") == ["mist"])
    }
}
