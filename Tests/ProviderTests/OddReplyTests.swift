import SocialSync
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncMapping
import SocialSyncRecords
import SocialSyncSupport
import Testing

@Suite struct OddReplyTests {
    @Test(arguments: [
        (
            "discogs/list_items", #"{"items": [{"id": 1, "type": "release", "display_title": "Ash - Ash - Live"}]}"#,
            "title", "Ash - Live"
        ),
        (
            "gitea/events", #"[{"id": 1, "op_type": "create_issue", "content": "1|Fix v1|v2"}]"#, "text", "Fix v1|v2"
        ),
        (
            "mastodon/likes", #"[{"id": "1", "edited_at": "2026-01-02T09:30:00.000Z"}]"#, "attributes",
            #"{"edited_at":"2026-01-02T09:30:00Z"}"#
        ),
        (
            "tumblr/likes", #"{"response": {"liked_posts": [{"id_string": "1", "body": "<p>Sleet</p>"}]}}"#, "text",
            "Sleet"
        ),
        ("twitter/posts", #"{"data": [{"id": "1", "author_id": "2"}]}"#, "url", "https://x.com/i/status/1"),
    ])
    func aColumnIsRead(stream: String, reply: String, column: String, expected: String) throws {
        let (id, name) = stream.cut(at: "/")
        let descriptor = try #require(try Catalog(folders: [], auth: AuthSchemes.builtIn).descriptor(id))
        let definition = try #require(name.flatMap(descriptor.stream(named:)))
        let scope = Scope(variables: [:], page: try JSONNode(parsing: reply.bytes))
        let page = try Page(definition, shapes: descriptor.shapes, in: scope, date: .distantFuture)
        #expect(page.rows.map { $0.entry?.record[column] } == [expected])
    }
}
