import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

private func call(_ method: String, _ members: String) -> Exchange {
    .get("/services/rest/?format=json&nojsoncallback=1&method=flickr.\(method)", #"{\#(members), "stat": "ok"}"#)
}

private func photo(_ id: Int) -> String {
    """
    {"id": "\(id)", "owner": "99@N00", "ownername": "wren", "title": "Frost", "ispublic": \(id % 2), "tags": "birds frost",
     "description": {"_content": "<b>Cold</b> \(id)"}, "dateupload": "\(1_767_254_400 + id)", "date_faved": "\(1_767_344_400 + id)",
     "datetaken": "2020-01-02 08:15:00", "url_m": "https://m.example/\(id)"}
    """
}

/// Numbers come as text or not, and no page is asked for past the last.
private func page(_ method: String, _ number: Int, of pages: Int, _ ids: Int...) -> Exchange {
    let extras = "description,date_upload,date_taken,owner_name,tags,media,url_m,url_o"
    let photos = ids.map(photo).joined(separator: ",")
    return call(
        "\(method)&per_page=500&extras=\(extras)&page=\(number)",
        #""photos": {"page": \#(number), "pages": "\#(pages)", "total": "2", "photo": [\#(photos)]}"#)
}

private func failure(_ code: Int, _ outcome: FaultCase.Outcome) -> FaultCase {
    FaultCase("photos", 200, #"{"stat": "fail", "code": \#(code), "message": "Trouble \#(code)"}"#, [:], outcome)
}

private let own = "people.getPhotos&user_id=me"
private let favorites = "favorites.getList"
private let person = #""id": "99@N00", "username": {"_content": "wren"}"#
private let profile = call(
    "people.getInfo&user_id=99@N00",
    #""person": {\#(person), "realname": {"_content": "Wren"}, "photos": {"count": {"_content": 210}}}"#)

extension ScriptedProvider {
    static let flickr = ScriptedProvider(
        id: "flickr", account: oauth1Secrets, standing: [call("test.login", #""user": {\#(person)}"#)],
        accepts: { $0.isSigned(token: "good-token") },
        streams: [
            StreamCase(stream: "me", rows: [Query.me: ["99@N00|wren|NULL|NULL"]]),
            StreamCase(
                stream: "profile", first: [profile], second: [profile],
                rows: [Query.me: ["99@N00|wren|Wren|NULL"], Query.counts: ["posts|210"]]),
            StreamCase(
                stream: "photos", first: [page(own, 1, of: 2, 2), page(own, 2, of: 2, 1)],
                second: [page(own + "&min_upload_date=1767254402", 1, of: 1, 3, 2)],
                rows: [
                    Query.timeline: [3, 2, 1].map { "posts|2026-01-01T08:00:0\($0)Z|wren|Cold \($0)" },
                    Query.media: [1, 2, 3].map { "image|https://m.example/\($0)|NULL" },
                    Query.tags: ["birds", "frost"],
                    Query.post("2", "title, url, visibility"): [
                        "Frost|https://www.flickr.com/photos/99@N00/2/|private"
                    ],
                ]),
            StreamCase(
                stream: "favorites", first: [page(favorites, 1, of: 2, 2), page(favorites, 2, of: 2, 1)],
                second: [page(favorites, 1, of: 2, 3, 2)],
                rows: [Query.timeline: [3, 2, 1].map { "likes|2026-01-02T09:00:0\($0)Z|wren|Cold \($0)" }]),
        ],
        faults: [
            failure(1, .fails("Trouble 1")), failure(96, .fails("consumer_secret")), failure(98, .needsLogin),
            failure(99, .needsLogin), failure(100, .pauses("consumer_key")), failure(0, .isRetried()),
            failure(105, .isRetried()),
            failure(112, .fails("Trouble 112")),
            FaultCase("photos", 400, "oauth_problem=parameter_absent", [:], .fails("parameter_absent")),
            FaultCase("photos", 401, "oauth_problem=token_rejected", [:], .needsLogin),
        ])
}

@Suite struct FlickrTests {
    @Test func loginAsksOnlyToReadAndTakesAPastedCode() throws {
        let script = try ProviderRig(.flickr.with(account: #""secrets": {\#(oauth1App)}"#))
        let temporary = "oauth_callback_confirmed=true&oauth_token=temp&oauth_token_secret=temp-secret"
        let lasting = "oauth_token=good-token&oauth_token_secret=good-token-secret&user_nsid=99%40N00"
        let address = try script.logIn(
            [
                .get("/services/oauth/request_token", temporary).only { $0.isSigned(token: nil) },
                .get("/services/oauth/access_token", lasting).only { $0.isSigned(token: "temp", verifier: "123-456") },
            ], answer: { _ in "123-456" })
        #expect(address?[parameter: "perms"] == "read")
        let start = script.harness.clock.now
        try script.sync("photos", after: .zero, [page(own, 1, of: 2, 2), page(own, 2, of: 2, 1)])
        #expect(script.harness.clock.now - start >= .seconds(script.harness.requests.count - 1), "One a second.")
    }
}
