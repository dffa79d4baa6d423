import SocialSync
import SocialSyncTestSupport
import Testing

private let exchangeURL = "/login/oauth/access_token"

extension ScriptedProvider {
    static let gitea = ScriptedProvider(
        id: "gitea",
        account: #""auth": "token", "secrets": {"token": "good-token"}, "vars": {"server": "git.example"}"#,
        standing: [.get("/api/v1/user", #"{"id": 9, "login": "wren"}"#)], accepts: { $0.bears("good-token") },
        faults: [
            FaultCase("stars", 401, #"{"message": "invalid username, password or token"}"#, [:], .needsLogin),
            FaultCase("stars", 403, #"{"message": "required scope: read:repository"}"#, [:], .fails("read:repository")),
            FaultCase("events", 404, "404 page not found", [:], .fails("page not found")),
        ])
}

@Suite struct GiteaTests {
    @Test func loginAsksOnlyToReadAndAUsedRefreshTokenNeedsAnother() throws {
        let script = try ProviderRig(
            .gitea.with(account: #""secrets": {"client_id": "the-app"}, "vars": {"server": "git.example"}"#))
        let address = try script.logIn([
            .post(exchangeURL, tokens("good-token", refresh: "first-refresh")) {
                $0.sends("grant_type=authorization_code&code=the-code&redirect_uri=*&code_verifier=*&client_id=the-app")
            }
        ])
        #expect(address?[parameter: "scope"] == "read:user read:repository")
        let refusal = #"{"error": "unauthorized_client", "error_description": "token was already used"}"#
        let refresh = Exchange.post(exchangeURL, refusal, status: 400) { $0.form["refresh_token"] == "first-refresh" }
        #expect(try script.playing([refresh]) { try script.attempt("me", after: .hours(2)) }.status == "needs_login")
    }
}
