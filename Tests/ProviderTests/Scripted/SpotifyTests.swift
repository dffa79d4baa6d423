import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

extension ScriptedProvider {
    static let spotify = ScriptedProvider(
        id: "spotify", account: #""secrets": {"client_id": "the-app", "access_token": "good-token"}"#,
        standing: [.get("/v1/me", #"{"id": "wren", "account_id": "Zz0", "display_name": "Wren", "images": []}"#)],
        accepts: { $0.bears("good-token") },
        faults: [
            FaultCase("plays", 429, "", ["Retry-After": "7200"], .waits(seconds: 7200)),
            FaultCase(
                "plays", 429, #"{"error": {"status": 429, "reason": "QUOTA_EXCEEDED"}}"#, [:], .waits(seconds: 3600)),
            FaultCase("plays", 403, "Active subscription required", [:], .fails("Premium")),
            FaultCase("plays", 401, #"{"error": {"status": 401, "message": "Expired"}}"#, [:], .needsLogin),
            FaultCase("plays", 502, "", [:], .isRetried()),
        ])
}

@Suite struct SpotifyTests {
    @Test func loginSendsNoSecretAndEndsAfterSixMonths() throws {
        let script = try ProviderRig(.spotify.with(account: #""secrets": {"client_id": "the-app"}"#))
        let address = try script.logIn([
            .post("/api/token", tokens("good-token", refresh: "the-refresh")) {
                $0.sends("grant_type=authorization_code&code=the-code&redirect_uri=*&code_verifier=*&client_id=the-app")
            }
        ])
        #expect(address?[parameter: "code_challenge_method"] == "S256")
        #expect(address?[parameter: "redirect_uri"]?.hasPrefix("http://127.0.0.1:") == true)
        let refusal = Exchange.post("/api/token", #"{"error": "invalid_grant"}"#, status: 400) {
            $0.sends("grant_type=refresh_token&refresh_token=the-refresh&client_id=the-app")
        }
        let report = try script.playing([refusal]) { try script.attempt("me", after: .days(183)) }
        #expect(report.status == "needs_login" && report.error?.contains("six months") == true)
    }
}
