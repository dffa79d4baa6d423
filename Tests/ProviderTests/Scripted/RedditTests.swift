import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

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
            .get("/api/v1/me", #"{"id": "wren1", "name": "wren", "link_karma": 10, "comment_karma": 55}"#)
        ],
        accepts: { $0.bears("good-token") && $0.headers["User-Agent"] == agent },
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
