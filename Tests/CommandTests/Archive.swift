import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport

/// Invented data, stored by the real engine over three syncs on 2 January, 1 February and 3 March 2026.
///
/// Between the first two, a post is edited, Bo stops following and Dee starts. Cy leaves too, but comes back later.
enum Archive {
    static let hostile = #"<img src=x onerror=\"alert(1)\"> \u001b[31mred"#

    static func make() throws -> Harness {
        let replies = Shared(first)
        let harness = try Harness(config: config, descriptor: descriptor) { request in
            Response(json: replies.value[request.url.path] ?? "[]")
        }
        try harness.sync()
        replies.update { $0.merge(changes) { $1 } }
        try harness.sync(after: .days(30)) { $0.full = true }
        try harness.sync(after: .days(30)) { $0.full = true }
        replies.update { $0["/ann/followers"] = "[\(cy), \(dee), \(eve)]" }
        try harness.sync(after: .hours(1)) { $0.full = true }
        return harness
    }

    private static let config = """
        {"accounts": {
          "ann": {"provider": "test", "vars": {"user": "ann"}, "streams": ["posts", "likes", "followers", "following"]},
          "vinyl": {"provider": "test", "network": "shop", "vars": {"user": "vinyl"},
                    "streams": ["collection", "plays", "value"]}}}
        """

    private static let descriptor = """
        {"format": 1, "id": "test", "name": "Test", "base_url": "http://127.0.0.1:9", "vars": {"user": {}},
         "shapes": {
           "user": {"kind": "person", "id": "$.id", "handle": "$.id", "name": "$.name", "bio": "$.bio", "url": "$.url",
                    "counts": {"followers": "$.followers"}},
           "note": {"kind": "post", "id": "$.id", "text": "$.text", "created_at": "$.at", "url": "$.url",
                    "like_count": "$.likes", "reply_to_remote_id": "$.to", "author": {"shape": "user", "from": "$.by"},
                    "repost_of": {"shape": "note", "from": "$.shares"}},
           "thing": {"kind": "item", "type": "$.type", "id": "$.id", "title": "$.title", "creator": "$.by",
                     "counts": {"median": "$.median", "maximum": "$.maximum"}}},
         "streams": {
           "me": {"type": "identity", "path": "/{vars.user}", "shape": "user"},
           "posts": {"type": "timeline", "path": "/{me.id}/posts", "shape": "note"},
           "likes": {"type": "timeline", "path": "/{me.id}/likes", "shape": "note"},
           "followers": {"type": "collection", "path": "/{me.id}/followers", "shape": "user"},
           "following": {"type": "collection", "path": "/{me.id}/following", "shape": "user"},
           "collection": {"type": "collection", "path": "/collection", "shape": "thing", "entry": {"added_at": "$.at"}},
           "plays": {"type": "timeline", "path": "/plays", "shape": "thing", "entry": {"key": "$.at", "added_at": "$.at"}},
           "value": {"type": "collection", "path": "/value", "shape": "thing"}}}
        """

    private static let bo = #"{"id": "bo", "name": "Bo", "bio": "Sourdough and synths"}"#
    private static let cy = #"{"id": "cy", "name": "Cy"}"#
    private static let dee = #"{"id": "dee", "name": "Dee \#(hostile)", "url": "https://example.org/?a=\"b"}"#
    private static let eve = #"{"id": "eve", "name": "Eve"}"#

    private static func posts(lunch: String) -> String {
        """
        [{"id": "9", "at": "2025-12-31T23:59:59Z", "by": {"id": "ann"}, "text": "=\(hostile)"},
         {"id": "8", "at": "2025-12-20T10:00:00Z", "by": {"id": "ann"},
          "shares": {"id": "7", "at": "2025-12-19T10:00:00Z", "by": \(cy), "text": "A heron🥶 on the weir"}},
         {"id": "6", "at": "2025-12-10T10:00:00Z", "by": {"id": "ann"}, "text": "昨日は東京タワーに行った", "likes": 2},
         {"id": "5", "at": "2025-11-05T10:00:00Z", "by": {"id": "ann"}, "text": "\(lunch) at the Café Müller"},
         {"id": "3", "at": "2025-11-01T12:00:00Z", "by": {"id": "ann"}, "text": "Not yet, it's near done", "to": "2"},
         {"id": "1", "at": "2025-11-01T00:00:00Z", "by": {"id": "ann"}, "text": "Sourdough, sourdough!", "likes": 5,
          "url": "https://example.org/1"}]
        """
    }

    private static let first = [
        "/ann": #"{"id": "ann", "name": "Ann Quill", "followers": 1200}"#,
        "/vinyl": #"{"id": "vinyl"}"#,
        "/ann/posts": posts(lunch: "Soup"),
        "/ann/likes": """
        [{"id": "11", "at": "2025-11-03T10:00:00Z", "by": \(cy), "text": "我喜欢喝乌龙茶"},
         {"id": "4", "at": "2025-11-02T10:00:00Z", "by": \(bo), "text": "Save me a slice", "to": "1", "likes": 9},
         {"id": "2", "at": "2025-11-01T11:00:00Z", "by": \(bo), "text": "Have you tried sourdough with rye?", "to": "1"}]
        """,
        "/ann/followers": "[\(bo), \(cy), \(eve)]",
        "/ann/following": "[\(bo), \(eve)]",
        "/collection": """
        [{"type": "release", "id": "1", "title": "Sourdough Blues", "by": "The Crusts", "at": "2025-12-01"},
         {"type": "release", "id": "2", "title": "Low Tide", "by": "Marsh", "at": "2025-10-20T10:00:00Z"},
         {"type": "release", "id": "3", "title": "High Tide", "by": "Marsh", "at": "2025-10-02T10:00:00Z"}]
        """,
        "/plays": """
        [{"type": "track", "id": "1", "title": "Ebb", "by": "Marsh", "at": "2025-12-03T10:00:00Z"},
         {"type": "track", "id": "2", "title": "Crumb", "by": "The Crusts", "at": "2025-12-02T10:00:00Z"},
         {"type": "track", "id": "1", "title": "Ebb", "by": "Marsh", "at": "2025-12-01T10:00:00Z"}]
        """,
        "/value": #"[{"type": "value", "id": "1", "median": 80, "maximum": 200}]"#,
    ]

    private static let changes = [
        "/ann": #"{"id": "ann", "name": "Ann Quill", "followers": 1234}"#,
        "/ann/posts": posts(lunch: "Noodles"),
        "/ann/followers": "[\(dee), \(eve)]",
        "/value": #"[{"type": "value", "id": "1", "median": 95.5, "maximum": 210}]"#,
    ]
}

extension Harness {
    /// Runs the built program on what has been synced.
    @discardableResult
    func run(_ words: [String]) throws -> Binary.Outcome { try Binary.run(words, in: folder) }
}
