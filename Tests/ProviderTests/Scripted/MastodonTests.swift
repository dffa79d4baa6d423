import SocialSync
import SocialSyncTestSupport
import Testing

private let wren = #"{"id": "7", "acct": "wren"}"#

extension ScriptedProvider {
    static let mastodon = ScriptedProvider(
        id: "mastodon",
        account: #""vars": {"server": "social.example"}, "auth": "token", "secrets": {"token": "good-token"}"#,
        standing: [.get("/api/v1/accounts/verify_credentials", wren)], accepts: { $0.bears("good-token") },
        faults: [
            FaultCase("home", 206, #"[{"id": "90", "content": "Thaw"}]"#, [:], .isSkipped),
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
        try script.sync("me", after: .days(400), [.get("/api/v1/accounts/verify_credentials", wren)])
    }
}
