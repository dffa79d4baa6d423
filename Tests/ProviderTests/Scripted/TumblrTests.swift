import SocialSync
import SocialSyncTestSupport
import Testing

private func blog(_ name: String) -> String { #"{"name": "\#(name)", "uuid": "t:\#(name)"}"# }
private func words(_ text: String) -> String { #"{"type": "text", "text": "\#(text)"}"# }
private func envelope(_ members: String) -> String {
    #"{"meta": {"status": 200, "msg": "OK"}, "response": {\#(members)}}"#
}

private func post(_ id: Int, at time: Int, by name: String = "wren", content: String, _ more: String = "") -> String {
    """
    {"id": 80400000000000012\(id), "id_string": "80400000000000012\(id)", "blog_name": "\(name)", "blog": \(blog(name)),
     "timestamp": \(time), "state": "published", "content": [\(content)] \(more)}
    """
}

private func like(_ id: Int, at time: Int) -> String {
    post(id, at: 1_600_000_000, by: "ivo", content: words("Liked \(id)"), #", "liked_timestamp": \#(time)"#)
}

private func page(_ path: String, _ key: String, before: Int? = nil, _ posts: String...) -> Exchange {
    .get(
        "/v2/\(path)?npf=true&reblog_info=true&limit=20" + (before.map { "&before=\($0)" } ?? ""),
        envelope(#""\#(key)": [\#(posts.joined(separator: ","))]"#))
}

/// Hidden blogs make the pages short.
private func following(_ last: String) -> [Exchange] {
    [(0, blog("ada")), (20, ""), (40, last)].map {
        .get("/v2/user/following?limit=20&offset=\($0)", envelope(#""total_blogs": 45, "blogs": [\#($1)]"#))
    }
}

private let noon = 1_767_254_400
private let own = "blog/wren/posts"
private let trail =
    #", "trail": [{"post": {"id": "7"}, "blog": \#(blog("ivo")), "content": [\#(words("Thaw at last."))]}]"#
private let reblog = post(3, at: 1_767_344_400, content: "", trail)
private let remark = post(1, at: noon, content: words("So true"), trail)
private let frost = post(
    2, at: noon,
    content: """
        \(words("Frost & fog: https://example.org/frost")), {"type": "video", "media": {"url": "https://m.example/2"}},
        {"type": "image", "alt_text": "Rime", "media": [{"url": "https://m.example/1"}, {"url": "https://m.example/small"}]}
        """, #", "trail": [], "tags": ["First Frost"]"#)
private let user = """
    "user": {"name": "wren", "following": 30, "blogs": [{"name": "side", "primary": false, "followers": 1},
      {"name": "wren", "uuid": "t:wren", "title": "Frost notes", "primary": true, "followers": 12, "posts": 210}]}
    """

extension ScriptedProvider {
    static let tumblr = ScriptedProvider(
        id: "tumblr", account: oauth1Secrets, standing: [.get("/v2/user/info", envelope(user))],
        accepts: { $0.isSigned(token: "good-token") },
        streams: [
            StreamCase(
                stream: "me",
                rows: [
                    Query.me: ["t:wren|wren|Frost notes|NULL"],
                    Query.counts: ["followers|12", "following|30", "posts|210"],
                ]),
            // Two posts share a second, across the end of a page.
            StreamCase(
                stream: "posts",
                first: [
                    page(own, "posts", frost), page(own, "posts", before: noon + 1, frost, remark),
                    page(own, "posts", before: noon),
                ], second: [page(own, "posts", reblog, frost)],
                rows: [
                    Query.keys: [1, 2, 3].map { "posts|80400000000000012\($0)" },
                    Query.quotes: ["So true|Thaw at last."],
                    Query.media: ["image|https://m.example/1|Rime", "video|https://m.example/2|NULL"],
                    Query.tags: ["first frost"],
                ]),
            StreamCase(
                stream: "likes",
                first: [
                    page("user/likes", "liked_posts", like(1, at: noon)),
                    page("user/likes", "liked_posts", before: noon + 1, like(1, at: noon)),
                    page("user/likes", "liked_posts", before: noon),
                ], second: [page("user/likes", "liked_posts", like(0, at: noon + 60), like(1, at: noon))],
                rows: [
                    Query.timeline: [
                        "likes|2026-01-01T08:01:00Z|ivo|Liked 0", "likes|2026-01-01T08:00:00Z|ivo|Liked 1",
                    ]
                ]),
            StreamCase(
                stream: "following", first: following(blog("bo")),
                second: following(blog("bo") + #", {"name": "ivo"}"#),
                rows: [Query.follows: ["following|ada", "following|bo", "following|ivo"]]),
        ],
        faults: [
            FaultCase(
                "likes", 429, "{}", ["X-Ratelimit-Perday-Remaining": "0", "X-Ratelimit-Perday-Reset": "9000"],
                .waits(seconds: 9000)),
            FaultCase(
                "likes", 429, "{}", ["X-Ratelimit-Perhour-Remaining": "0", "X-Ratelimit-Perhour-Reset": "700"],
                .waits(seconds: 700)),
            FaultCase(
                "likes", 429, "{}", ["X-Ratelimit-Perhour-Remaining": "5", "X-Ratelimit-Perhour-Reset": "700"],
                .waits(seconds: 60)),
            FaultCase("likes", 401, #"{"meta": {"msg": "Unauthorized"}, "response": []}"#, [:], .needsLogin),
            FaultCase("likes", 403, #"{"meta": {"msg": "Forbidden"}, "response": []}"#, [:], .fails("Forbidden")),
            FaultCase("posts", 404, #"{"meta": {"msg": "Not Found"}, "response": []}"#, [:], .fails("'blog'")),
            FaultCase("likes", 503, "down", [:], .isRetried()),
        ])
}

@Suite struct TumblrTests {
    @Test func oauth1LoginFetchesItsTokenWithGETAndAnotherBlogCanBeChosen() throws {
        let script = try ProviderRig(.tumblr.with(account: #""secrets": {\#(oauth1App)}, "vars": {"blog": "side"}"#))
        try script.logIn(
            [
                .post(
                    "/oauth/request_token",
                    "oauth_token=temp&oauth_token_secret=temp-secret&oauth_callback_confirmed=true"
                ) {
                    $0.isSigned(token: nil) && $0.headers["Authorization"]?.contains(#"oauth_callback="http"#) == true
                },
                .get("/oauth/access_token", "oauth_token=good-token&oauth_token_secret=good-token-secret").only {
                    $0.isSigned(token: "temp", verifier: "v1")
                },
            ], answer: { _ in "http://127.0.0.1/callback?oauth_token=temp&oauth_verifier=v1#_=_" })
        try script.sync("posts", [page("blog/side/posts", "posts")])
    }

    @Test func oauth2AsksForOfflineAccessAndRotatesItsRefreshToken() throws {
        let account = #""auth": "oauth2", "secrets": {"client_id": "app-key", "client_secret": "app-secret"}"#
        let script = try ProviderRig(.tumblr.with(account: account, accepts: { $0.bears("good-token") }))
        func grant(_ form: String, giving refresh: String) -> [Exchange] {
            let reply = tokens("good-token", refresh: refresh, seconds: 2520)
            return [.post("/v2/oauth2/token", reply) { $0.sends("\(form)&client_id=app-key&client_secret=app-secret") }]
        }
        let address = try script.logIn(
            grant("grant_type=authorization_code&code=the-code&redirect_uri=*", giving: "refresh-1"))
        #expect(address?[parameter: "scope"] == "basic offline_access")
        for turn in 1...2 {
            try script.sync(
                "me", grant("grant_type=refresh_token&refresh_token=refresh-\(turn)", giving: "refresh-\(turn + 1)"))
        }
    }
}
