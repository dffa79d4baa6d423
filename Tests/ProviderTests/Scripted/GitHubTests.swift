import SocialSync
import SocialSyncTestSupport
import Testing

private func user(_ id: Int, _ login: String) -> String { #"{"id": \#(id), "login": "\#(login)"}"# }

private func repository(_ id: Int) -> String {
    #"{"id": \#(id), "full_name": "ivo/r\#(id)", "owner": {"login": "ivo"}, "topics": ["birds"], "stargazers_count": 4}"#
}

private func star(_ id: Int) -> String { #"{"starred_at": "2026-01-0\#(id)T01:00:00Z", "repo": \#(repository(id))}"# }

private func event(_ id: Int, _ type: String, _ payload: String = "{}") -> String {
    """
    {"id": "\(id)", "type": "\(type)", "actor": \(user(9, "wren")), "repo": {"name": "ivo/frost"}, "payload": \(payload),
     "public": true, "created_at": "2026-01-01T0\(id):00:00Z"}
    """
}

@Sendable private func isProper(_ request: Request) -> Bool {
    let type =
        request.url.path.hasSuffix("/starred") ? "application/vnd.github.star+json" : "application/vnd.github+json"
    return request.bears("good-token") && request.headers["Accept"] == type && request.headers["User-Agent"] != nil
        && request.headers["X-GitHub-Api-Version"] == "2022-11-28"
}

/// The link to a next page has another path than the first.
private func whole(_ stream: String, _ query: String = "", _ records: [String], rows: [String: [String]]) -> StreamCase
{
    let top = "/user/\(stream)?per_page=100\(query)"
    let next = "/user/9/\(stream)?page=2"
    let start = Exchange.get(top, array(records[0]), next: "https://api.github.com\(next)")
    return StreamCase(
        stream: stream, first: [start, .get(next, array(records[1]))],
        second: [start, .get(next, array(records[1], records[2]))], rows: rows)
}

private let events = "/users/wren/events?per_page=100"
private let stars = "/user/starred?sort=created&direction=desc&per_page=100"
private let comment = event(4, "IssueCommentEvent", #"{"issue": {"title": "Bug"}, "comment": {"body": "Same here"}}"#)
private let push = event(1, "PushEvent", #"{"commits": [{"message": "One"}, {"message": "Two"}]}"#)
private let me = #"{"id": 9, "login": "wren", "name": "Wren", "bio": null, "followers": 12, "following": 30}"#

extension ScriptedProvider {
    static let github = ScriptedProvider(
        id: "github", account: #""secrets": {"token": "good-token"}"#, standing: [.get("/user", me)], accepts: isProper,
        streams: [
            StreamCase(
                stream: "me", rows: [Query.me: ["9|wren|Wren|NULL"], Query.counts: ["followers|12", "following|30"]]),
            // An event turns up late, below a known one.
            StreamCase(
                stream: "events",
                first: [
                    .get(events, array(comment), next: "https://api.github.com/user/9/events?page=2"),
                    .get("/user/9/events?page=2", array(push)),
                ],
                second: [
                    .get(
                        events, array(comment, event(3, "WatchEvent")),
                        next: "https://api.github.com/user/9/events?page=2"),
                    .get("/user/9/events?page=2", array(push), next: "https://api.github.com/user/9/events?page=3"),
                ],
                rows: [
                    Query.timeline: [
                        "events|2026-01-01T04:00:00Z|wren|Same here", "events|2026-01-01T03:00:00Z|wren|NULL",
                        "events|2026-01-01T01:00:00Z|wren|One\n\nTwo",
                    ],
                    Query.post("3", "title, url, visibility"): [
                        "WatchEvent ivo/frost|https://github.com/ivo/frost|public"
                    ],
                    Query.me: ["9|wren|Wren|NULL"],
                ]),
            StreamCase(
                stream: "stars",
                first: [
                    .get(stars, array(star(2)), next: "https://api.github.com/user/9/starred?page=2"),
                    .get("/user/9/starred?page=2", array(star(1))),
                ], second: [.get(stars, array(star(3), star(2)), next: "https://api.github.com/user/9/starred?page=2")],
                rows: [
                    Query.collection: [3, 2, 1].map { "likes|repository|ivo/r\($0)|ivo|2026-01-0\($0)T01:00:00Z" },
                    Query.tags: ["birds"],
                ]),
            whole(
                "repos", "&affiliation=owner", [1, 2, 3].map(repository),
                rows: [Query.keys: ["repos|1", "repos|2", "repos|3"]]),
        ]
            + ["followers", "following"].map { stream in
                whole(
                    stream, "", [user(1, "ada"), user(2, "bo"), user(3, "ivo")],
                    rows: [Query.follows: ["ada", "bo", "ivo"].map { "\(stream)|\($0)" }])
            },
        faults: [
            FaultCase("stars", 403, "{}", ["retry-after": "120"], .waits(seconds: 120)),
            FaultCase(
                "stars", 403, "{}", ["x-ratelimit-remaining": "0", "x-ratelimit-reset": "1767347200"],
                .waits(seconds: 1000)),
            FaultCase(
                "stars", 403, #"{"message": "You have exceeded a secondary rate limit"}"#, [:], .waits(seconds: 60)),
            FaultCase("stars", 429, "{}", [:], .waits(seconds: 60)),
            FaultCase(
                "stars", 403, #"{"message": "Not accessible"}"#, ["x-ratelimit-remaining": "9"],
                .fails("Not accessible")),
            FaultCase("stars", 401, #"{"message": "Bad credentials"}"#, [:], .needsLogin),
            FaultCase("events", 422, #"{"message": "Pagination is limited"}"#, [:], .fails("limited")),
            FaultCase("events", 502, "", [:], .isRetried()),
        ])
}

@Suite struct GitHubTests {
    @Test(arguments: [("events", events, push), ("stars", stars, star(1))])
    func unchangedListCostsOneConditionalRequest(stream: String, target: String, record: String) throws {
        let script = try ProviderRig(.github)
        try script.sync(stream, [.get(target, array(record), headers: ["ETag": #"W/"v1""#])])
        try script.sync(stream, [.get(target, "", status: 304).only { $0.headers["If-None-Match"] == #"W/"v1""# }])
        #expect(try script.harness.rows(Query.keys).count == 1)
    }

    @Test func deviceLoginReadsFormsAndErrorsUnderStatus200() throws {
        let script = try ProviderRig(.github.with(account: #""auth": "oauth2", "secrets": {"client_id": "the-app"}"#))
        let polls = [
            "error=authorization_pending", "error=slow_down&interval=10", "access_token=good-token&token_type=bearer",
        ]
        let code =
            "device_code=the-device&user_code=AB-12&interval=5&expires_in=900&verification_uri=https://github.com/login/device"
        try script.logIn(
            [.post("/login/device/code", code) { $0.sends("client_id=the-app&scope=read:user") }]
                + polls.map {
                    .post("/login/oauth/access_token", $0) {
                        $0.sends(
                            "client_id=the-app&device_code=the-device&grant_type=urn:ietf:params:oauth:grant-type:device_code"
                        )
                    }
                })
        try script.sync("stars", [.get(stars, "[]")])
    }
}
