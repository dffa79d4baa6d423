import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

private func thing(_ name: String, by author: String = "wren", at time: Int = 1_767_254_400, _ more: String) -> String {
    let author =
        author == "[deleted]"
        ? #""author": "[deleted]""# : #""author": "\#(author)", "author_fullname": "t2_\#(author)1""#
    return """
        {"name": "\(name)", \(author), "created_utc": \(time).0, "created": 1.0, "edited": false, "subreddit": "birds",
         "subreddit_type": "public", "permalink": "/r/birds/comments/\(name)/", \(more)}
        """
}

private func comment(_ id: String, by author: String = "wren") -> String {
    thing("t1_\(id)", by: author, #""body": "Comment \#(id)", "parent_id": "t3_a", "replies": """#)
}

/// Each page but the last of all points to the next.
private func listing(_ path: String, ends: Bool, _ pages: [String]...) -> [Exchange] {
    pages.indices.map { index in
        let children = pages[index].map { #"{"kind": "\#($0.contains("t1_") ? "t1" : "t3")", "data": \#($0)}"# }
        let after = ends && index == pages.count - 1 ? "null" : #""t3_p\#(index + 1)""#
        return .get(
            "/user/wren/\(path)&limit=100&raw_json=1" + (index == 0 ? "" : "&after=t3_p\(index)"),
            #"{"kind": "Listing", "data": {"after": \#(after), "children": [\#(children.joined(separator: ","))]}}"#)
    }
}

private let thaw = thing("t3_t", by: "ivo", #""title": "Thaw", "selftext": "Thaw at last.", "is_self": true"#)
private let crosspost = thing(
    "t3_x", at: 1_767_344_400, #""is_self": false, "url": "/r/x", "crosspost_parent_list": [\#(thaw)]"#)
private let pinned = thing(
    "t3_b", #""title": "Link", "selftext": "", "is_self": false, "url": "https://m.example/2", "post_hint": "image""#)
private let frost = thing(
    "t3_a",
    """
    "title": "Frost", "selftext": "Frost & fog: https://example.org/frost", "is_self": true, "score": 3,
    "media_metadata": {"m1": {"s": {"u": "https://m.example/1"}}}
    """)
private let app = #""client_id": "the-app", "client_secret": "app-secret""#
private let agent = "cli:socialsync:\(Product.version) (by /u/wren)"
private let tokenURL = "/api/v1/access_token"

private func grant(_ form: String, _ reply: String, status: Int = 200) -> Exchange {
    .post(tokenURL, reply, status: status) {
        $0.sends(form) && $0.headers["Authorization"] == "Basic dGhlLWFwcDphcHAtc2VjcmV0"
            && $0.headers["User-Agent"] == agent
    }
}

extension ScriptedProvider {
    static let reddit = ScriptedProvider(
        id: "reddit", account: #""secrets": {\#(app), "access_token": "good-token"}, "vars": {"handle": "wren"}"#,
        standing: [
            .get("/api/v1/me?raw_json=1", #"{"id": "wren1", "name": "wren", "link_karma": 10, "comment_karma": 55}"#)
        ],
        accepts: { $0.bears("good-token") && $0.headers["User-Agent"] == agent },
        streams: [
            StreamCase(
                stream: "me",
                rows: [Query.me: ["t2_wren1|wren|NULL|NULL"], Query.counts: ["comment_karma|55", "link_karma|10"]]),
            // A pinned post lies above the new one.
            StreamCase(
                stream: "posts", first: listing("submitted?sort=new", ends: true, [pinned], [frost]),
                second: listing("submitted?sort=new", ends: false, [pinned, crosspost], [frost]),
                rows: [
                    Query.keys: ["posts|t3_a", "posts|t3_b", "posts|t3_x"],
                    Query.post("t3_b", "text"): ["https://m.example/2"],
                    Query.media: ["image|https://m.example/1|NULL", "image|https://m.example/2|NULL"],
                    Query.post("t3_a", "title, url, like_count, attributes"): [
                        #"Frost|https://www.reddit.com/r/birds/comments/t3_a/|3|{"subreddit":"birds"}"#
                    ],
                ]),
            StreamCase(
                stream: "comments", first: listing("comments?sort=new", ends: true, [comment("b")], [comment("a")]),
                second: listing("comments?sort=new", ends: false, [comment("c")], [comment("b")]),
                rows: [
                    Query.timeline: ["a", "b", "c"].map { "posts|2026-01-01T08:00:00Z|wren|Comment \($0)" },
                    Query.post("t1_a", "reply_to_remote_id"): ["t3_a"],
                ]),
            // A post and a comment share the id `t`.
            StreamCase(
                stream: "saved", first: listing("saved?", ends: true, [thaw], [comment("t", by: "[deleted]")]),
                second: listing("saved?", ends: false, [comment("u", by: "ivo")], [thaw]),
                rows: [
                    Query.timeline: ["NULL|Comment t", "ivo|Comment u", "ivo|Thaw at last."].map {
                        "bookmarks|2026-01-01T08:00:00Z|\($0)"
                    }
                ]),
        ],
        faults: [
            FaultCase(
                "saved", 429, "<html></html>", ["x-ratelimit-remaining": "0.0", "x-ratelimit-reset": "240"],
                .waits(seconds: 240)),
            FaultCase("saved", 401, "{}", ["WWW-Authenticate": #"Bearer error="invalid_token""#], .needsLogin),
            FaultCase("saved", 403, "{}", ["WWW-Authenticate": #"Bearer error="insufficient_scope""#], .fails("scope")),
            FaultCase("saved", 403, #"{"message": "Forbidden", "error": 403}"#, [:], .fails("Forbidden")),
            FaultCase(
                "saved", 302, "<html></html>", ["Location": "https://www.reddit.com/login"], .fails("another origin")),
            FaultCase("saved", 522, "", [:], .isRetried()),
            FaultCase("saved", 200, #"{"kind": "Lis"#, [:], .isRetried()),
        ])
}

@Suite struct RedditTests {
    @Test func codeLoginIsPermanentAndKeepsItsRefreshTokenUntilThatDies() throws {
        let script = try ProviderRig(.reddit.with(account: #""secrets": {\#(app)}, "vars": {"handle": "wren"}"#))
        let address = try script.logIn([
            grant(
                "grant_type=authorization_code&code=the-code&redirect_uri=*",
                tokens("first-token", refresh: "the-refresh"))
        ])
        #expect(address?[parameter: "duration"] == "permanent" && address?[parameter: "scope"] == "identity history")
        let refresh = "grant_type=refresh_token&refresh_token=the-refresh"
        try script.sync("me", after: .hours(2), [grant(refresh, tokens("good-token"))])
        let refusal = grant(refresh, #"{"error": 400}"#, status: 400)
        #expect(try script.playing([refusal]) { try script.attempt("me", after: .hours(2)) }.status == "needs_login")
    }

    @Test func passwordGrantIsRepeatedOnExpiryAndARefusalUnderStatus200StopsIt() throws {
        let secrets = #""secrets": {\#(app), "username": "wren", "password": "the-password"}"#
        let script = try ProviderRig(
            .reddit.with(account: #""grant": "password", \#(secrets), "vars": {"handle": "wren"}"#))
        let form = "grant_type=password&username=wren&password=the-password&scope=identity history"
        try script.sync("me", [grant(form, tokens("good-token"))])
        let refusal = grant(form, #"{"error": "invalid_grant"}"#)
        #expect(try script.playing([refusal]) { try script.attempt("me", after: .hours(2)) }.status == "needs_login")
    }
}
