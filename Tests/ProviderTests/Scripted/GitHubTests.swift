import SocialSync
import SocialSyncTestSupport
import Testing

@Sendable private func isProper(_ request: Request) -> Bool {
    let type =
        request.url.path.hasSuffix("/starred") ? "application/vnd.github.star+json" : "application/vnd.github+json"
    return request.bears("good-token") && request.headers["Accept"] == type && request.headers["User-Agent"] != nil
        && request.headers["X-GitHub-Api-Version"] == "2022-11-28"
}

private let me = #"{"id": 9, "login": "wren", "name": "Wren", "bio": null, "followers": 12, "following": 30}"#

extension ScriptedProvider {
    static let github = ScriptedProvider(
        id: "github", account: #""secrets": {"token": "good-token"}"#, standing: [.get("/user", me)], accepts: isProper,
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
            FaultCase("events", 422, #"{"message": "Validation Failed"}"#, [:], .fails("Validation")),
            FaultCase("events", 502, "", [:], .isRetried()),
        ])
}

@Suite struct GitHubTests {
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
        try script.sync("me", [.get("/user", me)])
    }
}
