import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

private func actor(_ name: String, _ more: String = "") -> String {
    #"{"did": "did:plc:\#(name)", "handle": "\#(name).example" \#(more)}"#
}

private func uri(_ key: String, by name: String = "ivo") -> String { "at://did:plc:\(name)/app.bsky.feed.post/\(key)" }

private func post(_ key: String, _ text: String, by name: String = "ivo", record: String = "", _ more: String = "")
    -> String
{
    """
    {"uri": "\(uri(key, by: name))", "author": \(actor(name)), "indexedAt": "2026-01-01T08:00:01.120Z",
     "record": {"$type": "app.bsky.feed.post", "text": "\(text)", \(record) "createdAt": "2026-01-01T09:00:00+01:00"} \(more)}
    """
}

private func link(_ start: Int, _ end: Int) -> String {
    #"{"index": {"byteStart": \#(start), "byteEnd": \#(end)}, "features": [{"uri": "https://example.org/frost"}]}"#
}

private func item(_ post: String) -> String { #"{"post": \#(post)}"# }

private func repost(by name: String, _ more: String = "") -> String {
    """
    {"post": \(thaw), "reason": {"$type": "app.bsky.feed.defs#reasonRepost", "by": \(actor(name)),
                                 "indexedAt": "2026-01-02T09:00:00.000Z" \(more)}}
    """
}

private let profile = actor(
    "wren", #", "displayName": "Wren", "followersCount": 12, "followsCount": 30, "postsCount": 210"#)
private let thaw = post("thaw", "Thaw at last.")
private let hello = post("hello", "Hello")
private let frost = post(
    "frost", "Frost & fog: example.org/fr...", by: "wren",
    record: #""langs": ["en"], "facets": [\#(link(13, 30)), {"features": [{"tag": "Frost"}]}],"#,
    #", "likeCount": 3, "embed": {"images": [{"fullsize": "https://m.example/1", "alt": "Rime"}]}"#)
private let quoting = post(
    "quote", "Look", by: "wren",
    """
    , "embed": {"media": {"playlist": "https://m.example/2"},
                "record": {"record": {"uri": "\(uri("q"))", "author": \(actor("ivo")), "value": {"text": "Quoted"}}}}
    """)
private let quotingGone = post(
    "gone", "See", by: "wren", #", "embed": {"record": {"uri": "at://x", "notFound": true}}"#)

/// The first run meets an empty page that has a cursor.
private func paged(
    _ stream: String, _ call: String, at key: String, first: (String, String), second: [String],
    rows: [String: [String]]
) -> StreamCase {
    func page(_ cursor: String?, _ records: String, next: String?) -> Exchange {
        let next = next.map { #", "cursor": "\#($0)""# } ?? ""
        return .get(
            "/xrpc/app.bsky.\(call)&limit=100" + (cursor.map { "&cursor=\($0)" } ?? ""),
            #"{"\#(key)": [\#(records)]\#(next)}"#)
    }
    let isWhole = stream.hasPrefix("follow")
    return StreamCase(
        stream: stream,
        first: [page(nil, first.0, next: "c1"), page("c1", "", next: "c2"), page("c2", first.1, next: nil)],
        second: second.indices.map { page($0 == 0 ? nil : "d\($0)", second[$0], next: isWhole ? nil : "d\($0 + 1)") },
        rows: rows)
}

private func notice(_ key: String, _ reason: String) -> String { post(key, key, #", "reason": "\#(reason)""#) }

private func bookmark(_ key: String, day: Int, _ item: String) -> String {
    #"{"subject": {"uri": "\#(uri(key))"}, "createdAt": "2026-01-0\#(day)T01:00:00Z", "item": \#(item)}"#
}

private func people(_ stream: String, _ method: String, at key: String) -> StreamCase {
    paged(
        stream, "graph.\(method)?actor=did:plc:wren", at: key, first: (actor("ivo"), actor("ada")),
        second: [["bo", "ivo", "ada"].map { actor($0) }.joined(separator: ",")],
        rows: [Query.follows: ["ada", "bo", "ivo"].map { "\(stream)|\($0).example" }])
}

private func session(_ access: String) -> String { #"{"accessJwt": "\#(access)", "refreshJwt": "\#(access)-refresh"}"# }

private let createSession = Exchange.post("/xrpc/com.atproto.server.createSession", session("good-token")) {
    String(utf8: $0.body) == #"{"identifier":"wren.example","password":"app-password"}"#
}
private let getSession = Exchange.get(
    "/xrpc/com.atproto.server.getSession", actor("wren", #", "email": "w@example.org""#))
private let timeline = "/xrpc/app.bsky.feed.getTimeline?limit=100"

extension ScriptedProvider {
    static let bluesky = ScriptedProvider(
        id: "bluesky", account: #""secrets": {"username": "wren.example", "password": "app-password"}"#,
        standing: [getSession, createSession], accepts: { $0.bears("good-token") },
        streams: [
            StreamCase(
                stream: "me",
                rows: [Query.me: ["did:plc:wren|wren.example|NULL|NULL"], "SELECT raw FROM people": ["NULL"]]),
            StreamCase(
                stream: "profile", first: [.get("/xrpc/app.bsky.actor.getProfile?actor=did:plc:wren", profile)],
                second: [.get("/xrpc/app.bsky.actor.getProfile?actor=did:plc:wren", profile)],
                rows: [
                    Query.me: ["did:plc:wren|wren.example|Wren|NULL"],
                    Query.counts: ["followers|12", "following|30", "posts|210"],
                ]),
            paged(
                "posts", "feed.getAuthorFeed?actor=did:plc:wren", at: "feed",
                first: (item(frost), item(quoting) + "," + item(quotingGone)),
                second: [repost(by: "wren", #", "uri": "at://did:plc:wren/app.bsky.feed.repost/r""#), item(frost)],
                rows: [
                    Query.quotes: ["Look|Quoted"], Query.tags: ["frost"], "SELECT count(*) FROM entries": ["4"],
                    Query.media: ["image|https://m.example/1|Rime", "video|https://m.example/2|NULL"],
                    Query.post(uri("frost", by: "wren"), "url, lang, like_count"): [
                        "https://bsky.app/profile/did:plc:wren/post/frost|en|3"
                    ],
                ]),
            // A new repost of a known post lies above a new post.
            paged(
                "home", "feed.getTimeline?", at: "feed", first: (repost(by: "ada"), item(thaw)),
                second: [repost(by: "bo"), item(hello), repost(by: "ada")],
                rows: [
                    "SELECT count(*) FROM entries": ["4"],
                    Query.reposts: ["ada", "bo"].map { "\($0).example|NULL|ivo.example|Thaw at last." },
                ]),
            paged(
                "mentions", "notification.listNotifications?reasons=mention&reasons=reply&reasons=quote",
                at: "notifications",
                first: (notice("b", "reply"), notice("a", "mention") + "," + notice("x", "like")),
                second: [notice("c", "quote"), notice("b", "reply")],
                rows: [Query.timeline: ["a", "b", "c"].map { "mentions|2026-01-01T08:00:01Z|ivo.example|\($0)" }]),
            paged(
                "likes", "feed.getActorLikes?actor=did:plc:wren", at: "feed", first: (item(thaw), item(hello)),
                second: [item(post("new", "New")) + "," + item(thaw)],
                rows: [Query.keys: ["hello", "new", "thaw"].map { "likes|\(uri($0))" }]),
            paged(
                "bookmarks", "bookmark.getBookmarks?", at: "bookmarks",
                first: (bookmark("thaw", day: 2, thaw), bookmark("gone", day: 1, #"{"notFound": true}"#)),
                second: [bookmark("hello", day: 3, hello) + "," + bookmark("thaw", day: 2, #"{"blocked": true}"#)],
                rows: [
                    Query.timeline: [
                        "bookmarks|2026-01-03T01:00:00Z|ivo.example|Hello",
                        "bookmarks|2026-01-02T01:00:00Z|ivo.example|Thaw at last.",
                        "bookmarks|2026-01-01T01:00:00Z|NULL|NULL",
                    ]
                ]),
            people("followers", "getFollowers", at: "followers"), people("following", "getFollows", at: "follows"),
        ],
        faults: [
            FaultCase("posts", 400, #"{"error": "BlockedActor", "message": "Blocked"}"#, [:], .fails("Blocked")),
            FaultCase("me", 400, #"{"error": "InvalidRequest"}"#, [:], .fails("name.bsky.social")),
            FaultCase(
                "home", 429, "{}", ["RateLimit-Remaining": "0", "RateLimit-Reset": "1767346400"], .waits(seconds: 200)),
            FaultCase("home", 502, #"{"error": "UpstreamFailure"}"#, [:], .isRetried()),
        ])
}

@Suite struct BlueskyTests {
    @Test func handleAloneReadsThePublicStreamsFromThePublicHost() throws {
        let script = try ProviderRig(
            .bluesky.with(
                account: #""auth": "none", "vars": {"handle": "@wren.example"}"#,
                standing: [.get("/xrpc/app.bsky.actor.getProfile?actor=wren.example", profile)],
                accepts: { $0.headers["Authorization"] == nil }))
        #expect(try script.account.streams.map(\.name) == ["me", "posts", "followers", "following"])
        #expect(try script.account.declaredOrigin == "https://public.api.bsky.app")
        try script.sync(
            "posts", [.get("/xrpc/app.bsky.feed.getAuthorFeed?actor=did:plc:wren&limit=100", #"{"feed": []}"#)])
        #expect(try script.harness.rows(Query.counts) == ["followers|12", "following|30", "posts|210"])
    }

    @Test(arguments: [("ExpiredToken", true), ("ExpiredToken", false), ("InvalidToken", false)])
    func badRequestForAnOldTokenRefreshesOrElseLogsInAgain(error: String, refreshWorks: Bool) throws {
        let script = try ProviderRig(.bluesky.with(account: ScriptedProvider.bluesky.account, standing: [getSession]))
        let refusal = #"{"error": "\#(error)"}"#
        let empty = #"{"feed": []}"#
        try script.sync("home", [createSession, .get(timeline, empty)])
        try script.sync("home", [.get(timeline, empty)])
        let refresh = Exchange.post(
            "/xrpc/com.atproto.server.refreshSession", refreshWorks ? session("newer-token") : refusal,
            status: refreshWorks ? 200 : 400
        ) { $0.bears("good-token-refresh") && $0.body.isEmpty }
        let login = Exchange.post(createSession.target, session("newer-token")) { createSession.accepts?($0) == true }
        try script.sync(
            "home",
            [.get(timeline, refusal, status: 400), refresh, .get(timeline, empty).only { $0.bears("newer-token") }]
                + (refreshWorks ? [] : [login]))
    }

    @Test func secondFactorIsAnsweredWithAdviceAndNotRetried() throws {
        let script = try ProviderRig(.bluesky)
        let refusal = Exchange.post(createSession.target, #"{"error": "AuthFactorTokenRequired"}"#, status: 401) { _ in
            true
        }
        let report = try script.playing([refusal]) { try script.attempt("me") }
        #expect(report.status == "needs_login" && report.error?.contains("app password") == true)
    }

    @Test(arguments: [
        ("é example.org/f… ok", [(3, 19)], "é https://example.org/frost ok"),
        ("Read this", [(5, 9)], "Read this (https://example.org/frost)"),
        ("example.org x", [(0, 11), (5, 13)], "https://example.org/frost x"),
        ("é and so on", [(1, 4), (-1, 3), (3, 99), (5, 4)], "é and so on"),
    ])
    func linksAreExpandedAndNoWordIsLost(text: String, ranges: [(Int, Int)], expected: String) throws {
        let script = try ProviderRig(.bluesky)
        let linked = post("p", text, record: #""facets": [\#(ranges.map(link).joined(separator: ","))],"#)
        try script.sync("home", [.get(timeline, #"{"feed": [\#(item(linked))]}"#)])
        #expect(try script.harness.rows("SELECT text FROM posts") == [expected])
    }

    @Test(arguments: [
        (#"{"uri": "\#(uri("q"))"}"#, uri("q")),
        (#"{"record": {"uri": "\#(uri("q"))"}}"#, uri("q")),
        (#"{"uri": "at://did:plc:ivo/app.bsky.graph.list/q"}"#, "NULL"),
    ])
    func aQuoteNotificationIsLinkedToThePostThatItQuotes(embedded: String, quoted: String) throws {
        let script = try ProviderRig(.bluesky)
        let notice = post("n", "Look", record: #""embed": {"record": \#(embedded)},"#, #", "reason": "quote""#)
        let target =
            "/xrpc/app.bsky.notification.listNotifications?reasons=mention&reasons=reply&reasons=quote&limit=100"
        try script.sync("mentions", [.get(target, #"{"notifications": [\#(notice)]}"#)])
        let link = "SELECT q.remote_id FROM posts p LEFT JOIN posts q ON q.id = p.quote_of_id WHERE p.text = 'Look'"
        #expect(try script.harness.rows(link) == [quoted])
    }

    @Test(arguments: ["2099-01-01T00:00:00Z", "yesterday"])
    func impossibleDateGivesWayToTheTimeOfIndexing(claimed: String) throws {
        let script = try ProviderRig(.bluesky)
        let dated = hello.replacing("2026-01-01T09:00:00+01:00", with: claimed)
        try script.sync("home", [.get(timeline, #"{"feed": [\#(item(dated))]}"#)])
        #expect(try script.harness.rows("SELECT at FROM timeline") == ["2026-01-01T08:00:01Z"])
    }
}
