import SocialSync
import SocialSyncTestSupport
import Testing

private let api = "https://social.example/api/v1"
private let wren = """
    {"id": "7", "acct": "wren", "display_name": "Wren", "note": "<p>Birds &#150; mostly.</p>", "followers_count": 12,
     "following_count": 30, "statuses_count": 210, "created_at": "2022-11-05T00:00:00.000Z"}
    """

private func account(_ name: String) -> String { #"{"id": "id-\#(name)", "acct": "\#(name)@other.example"}"# }

private func status(_ id: Int, _ time: String, _ html: String, by author: String = account("ivo"), _ more: String = "")
    -> String
{
    """
    {"id": "\(id)", "created_at": "\(time):00:00.000Z", "content": "\(html)", "account": \(author), "url": null,
     "uri": "https://social.example/s/\(id)", "visibility": "public" \(more)}
    """
}

private let thaw = status(90, "2025-12-20T08", "<p>Thaw at last.</p>")
private let hello = status(91, "2025-12-21T08", "<p>Hello</p><p>there</p>")
private let late = status(92, "2025-12-22T08", "Late")
private let boost = status(102, "2026-01-02T09", "", by: wren, #", "reblog": \#(thaw)"#)
private let old = status(99, "2025-11-01T08", "Old", by: wren, #", "quote": {"quoted_status": \#(hello)}"#)
private let frost = status(
    101, "2026-01-01T08",
    "<p>Frost &amp; fog: <a href='https://example.org/frost'><span class='invisible'>https://</span>example.org/frost</a></p>",
    by: wren,
    """
    , "spoiler_text": "Weather", "in_reply_to_id": "90", "favourites_count": 3, "tags": [{"name": "Frost"}],
    "media_attachments": [{"type": "image", "url": "https://m.example/1", "description": "Rime"},
                          {"type": "gifv", "url": null, "remote_url": "https://m.example/2"}]
    """)

private func mention(_ id: Int, _ status: String, type: String = "mention") -> String {
    #"{"id": "\#(id)", "type": "\#(type)", "created_at": "2026-01-02T09:0\#(id):00.000Z", "status": \#(status)}"#
}

/// Ordered by hidden ids, so an old post may be the newest like.
private func marked(_ stream: String, path: String) -> StreamCase {
    let top = "/api/v1/\(path)?limit=40"
    return StreamCase(
        stream: stream,
        first: [
            .get(top, array(hello), next: "\(api)/\(path)?max_id=880"), .get("/api/v1/\(path)?max_id=880", array(late)),
        ],
        second: [.get(top, array(thaw, hello), next: "\(api)/\(path)?max_id=880")],
        rows: [Query.keys: ["\(stream)|90", "\(stream)|91", "\(stream)|92"]])
}

private func people(_ stream: String) -> StreamCase {
    let path = "/api/v1/accounts/7/\(stream)"
    return StreamCase(
        stream: stream,
        first: [
            .get("\(path)?limit=80", array(account("ivo")), next: "https://social.example\(path)?max_id=5"),
            .get("\(path)?max_id=5", array(account("ada"))),
        ], second: [.get("\(path)?limit=80", array(account("bo"), account("ivo"), account("ada")))],
        rows: [Query.follows: ["ada", "bo", "ivo"].map { "\(stream)|\($0)@other.example" }])
}

private let statuses = "/api/v1/accounts/7/statuses?limit=40"
private let home = "/api/v1/timelines/home?limit=40"
private let mentions = "/api/v1/notifications?types[]=mention&limit=80"

extension ScriptedProvider {
    static let mastodon = ScriptedProvider(
        id: "mastodon",
        account: #""vars": {"server": "social.example"}, "auth": "token", "secrets": {"token": "good-token"}"#,
        standing: [.get("/api/v1/accounts/verify_credentials", wren)], accepts: { $0.bears("good-token") },
        streams: [
            StreamCase(
                stream: "me",
                rows: [
                    Query.me: ["7|wren|Wren|Birds – mostly."],
                    Query.counts: ["followers|12", "following|30", "posts|210"],
                    "SELECT network FROM people": ["social.example"],
                ]),
            StreamCase(
                stream: "posts",
                first: [
                    .get(statuses, array(frost), next: "\(api)/accounts/7/statuses?limit=40&max_id=101"),
                    .get(statuses + "&max_id=101", array(old)),
                ],
                second: [
                    .get(
                        statuses + "&since_id=99", array(boost), next: "\(api)/accounts/7/statuses?limit=40&max_id=102"),
                    .get(statuses + "&since_id=99&max_id=102", array(frost)),
                ],
                rows: [
                    Query.keys: ["posts|101", "posts|102", "posts|99"], Query.quotes: ["Old|Hello\n\nthere"],
                    Query.media: ["image|https://m.example/1|Rime", "video|https://m.example/2|NULL"],
                    Query.tags: ["frost"],
                    Query.post("101", "title, url, reply_to_remote_id, like_count"): [
                        "Weather|https://social.example/s/101|90|3"
                    ],
                ]),
            StreamCase(
                stream: "home",
                first: [
                    .get(home, array(frost, hello), next: "\(api)/timelines/home?limit=40&max_id=91"),
                    .get(home + "&max_id=91", "[]"),
                ],
                second: [
                    .get(home, array(boost, frost, late), next: "\(api)/timelines/home?limit=40&max_id=92"),
                    // A late post at the end of a page may have others behind it.
                    .get(home + "&max_id=92", array(hello)),
                ],
                rows: [
                    Query.keys: ["home|101", "home|102", "home|91", "home|92"],
                    Query.reposts: ["wren|NULL|ivo@other.example|Thaw at last."],
                ]),
            StreamCase(
                stream: "mentions",
                first: [
                    .get(
                        mentions, array(mention(3, late), mention(2, "null")),
                        next: "https://social.example\(mentions)&max_id=2"),
                    .get(mentions + "&max_id=2", array(mention(1, frost, type: "favourite"))),
                ], second: [.get(mentions + "&since_id=3", array(mention(4, thaw)))],
                rows: [
                    Query.timeline: [
                        "mentions|2026-01-02T09:04:00Z|ivo@other.example|Thaw at last.",
                        "mentions|2026-01-02T09:03:00Z|ivo@other.example|Late",
                    ]
                ]),
            marked("likes", path: "favourites"), marked("bookmarks", path: "bookmarks"), people("followers"),
            people("following"),
        ],
        faults: [
            FaultCase("home", 206, array(thaw), [:], .isSkipped),
            FaultCase("home", 401, #"{"error": "The access token was revoked"}"#, [:], .needsLogin),
            FaultCase("me", 422, "", [:], .needsLogin),
            FaultCase("me", 404, #"{"error": "Record not found"}"#, [:], .fails("'handle'")),
            FaultCase("likes", 403, #"{"error": "Outside the authorized scopes"}"#, [:], .fails("authorized scopes")),
            FaultCase("home", 503, "<html></html>", ["Retry-After": "30"], .waits(seconds: 30)),
            FaultCase("home", 502, "<html></html>", [:], .isRetried()),
        ]
            + ["2026-01-02T09:35:00.412907Z", "1767346500"].map {
                FaultCase(
                    "home", 429, "{}", ["X-RateLimit-Remaining": "0", "X-RateLimit-Reset": $0], .waits(seconds: 300))
            })
}

@Suite struct MastodonTests {
    @Test func handleAloneReadsThePublicStreams() throws {
        let script = try ProviderRig(
            .mastodon.with(
                account: #""auth": "none", "vars": {"server": "https://social.example/", "handle": "@wren"}"#,
                standing: [.get("/api/v1/accounts/lookup?acct=wren", wren)],
                accepts: { $0.headers["Authorization"] == nil }))
        #expect(try script.account.streams.map(\.name) == ["me", "posts", "followers", "following"])
        try script.sync("posts", [.get(statuses, array(frost))])
        #expect(try script.harness.rows(Query.keys) == ["posts|101"])
    }

    @Test func loginRegistersAnAppAndTakesAPastedCode() throws {
        let script = try ProviderRig(.mastodon.with(account: #""vars": {"server": "social.example"}"#))
        let oob = "urn:ietf:wg:oauth:2.0:oob"
        let scopes = "read:accounts read:statuses read:favourites read:bookmarks read:notifications read:follows"
        let app = "client_id=new-app&client_secret=new-secret"
        let address = try script.logIn(
            [
                .post("/api/v1/apps", #"{"client_id": "new-app", "client_secret": "new-secret"}"#) {
                    $0.sends("client_name=socialsync&redirect_uris=\(oob)&scopes=\(scopes)")
                },
                .post("/oauth/token", #"{"access_token": "good-token", "token_type": "Bearer"}"#) {
                    $0.sends("grant_type=authorization_code&code=the-code&redirect_uri=\(oob)&code_verifier=*&\(app)")
                },
            ], answer: { _ in "the-code" })
        #expect(address?.path == "/oauth/authorize" && address?[parameter: "scope"] == scopes)
        try script.sync("home", after: .days(400), [.get(home, "[]")])
    }

    @Test func boostWithTheIDOfItsOriginalIsStillAPostOfItsOwn() throws {
        let script = try ProviderRig(.mastodon)
        try script.sync("home", [.get(home, array(boost.replacing(#""102""#, with: #""90""#), thaw))])
        #expect(try script.harness.rows(Query.reposts) == ["wren|NULL|ivo@other.example|Thaw at last."])
    }

    @Test func ownPostThatIsListedAsAnothersBoostStaysOwn() throws {
        let script = try ProviderRig(.mastodon)
        try script.sync("posts", [.get(statuses, array(status(99, "2026-01-02T09", "", #", "reblog": \#(old)"#)))])
        #expect(try script.harness.rows(Query.timeline) == ["posts|2025-11-01T08:00:00Z|wren|Old"])
    }

    @Test func unlikeIsNoticedByTwoWeeklyWalks() throws {
        let script = try ProviderRig(.mastodon)
        let likes = "/api/v1/favourites?limit=40"
        try script.sync("likes", [.get(likes, array(hello, thaw))])
        for _ in 1...2 { try script.sync("likes", after: .days(7), [.get(likes, array(hello))]) }
        #expect(try script.harness.rows(Query.keys) == ["likes|91"])
    }
}
