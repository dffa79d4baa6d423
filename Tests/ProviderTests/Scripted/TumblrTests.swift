import SocialSync
import SocialSyncTestSupport
import Testing

private func envelope(_ members: String) -> String {
    #"{"meta": {"status": 200, "msg": "OK"}, "response": {\#(members)}}"#
}

private let user = """
    "user": {"name": "wren", "following": 30, "blogs": [{"name": "side", "primary": false, "followers": 1},
      {"name": "wren", "uuid": "t:wren", "title": "Frost notes", "primary": true, "followers": 12, "posts": 210}]}
    """

extension ScriptedProvider {
    static let tumblr = ScriptedProvider(
        id: "tumblr", account: oauth1Secrets, standing: [.get("/v2/user/info", envelope(user))],
        accepts: { $0.isSigned(token: "good-token") },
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
        try script.sync("posts", [.get("/v2/blog/side/posts", envelope(#""posts": []"#))])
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
