import SocialSyncDemoProviders
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

struct OAuth2ServerTests {
    // RFC 7636 appendix B.
    let verifier = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
    let challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
    let callback = "http://127.0.0.1:8765/callback"
    let clock = VirtualClock()
    let twitter: ControlledTwitter

    init() { twitter = ControlledTwitter(clock: clock) }

    @Test func codeWorksOnceAndGrantsOnlyItsScopes() throws {
        let form = try exchange()
        let reply = try post(form)
        let bearer = "Bearer \(reply["access_token"]?.string ?? "")"
        #expect(reply["refresh_token"] == nil)
        #expect(try twitter.get("/2/users/me", bearer).status == 200)
        #expect(try twitter.get("/2/users/\(TwitterStandIn.userID)/liked_tweets", bearer).status == 403)
        #expect(try post(form).status == 400)
    }

    @Test(
        arguments: [
            ("code_verifier", String(repeating: "a", count: 43)), ("code_verifier", nil), ("code", "guess"),
            ("redirect_uri", "http://127.0.0.1:8766/callback"), ("grant_type", "password"),
        ] as [(String, String?)])
    func alteredExchangeIsRefused(name: String, value: String?) throws {
        var form = try exchange()
        form[name] = value
        #expect(try post(form).status == 400)
    }

    @Test func codeLastsThirtySeconds() throws {
        let form = try exchange()
        clock.advance(by: .seconds(30))
        #expect(try post(form).status == 400)
    }

    @Test(
        arguments: [
            ("code_challenge", nil, "invalid_request"), ("state", nil, "invalid_request"),
            ("scope", "all", "invalid_scope"),
            ("response_type", "token", "unsupported_response_type"), ("redirect_uri", "https://example.org/", nil),
            ("client_id", "wrong", nil),
        ] as [(String, String?, String?)])
    func faultyAuthorizationGivesNoCode(name: String, value: String?, error: String?) throws {
        let response = try authorize { $0[name] = value }
        #expect(response.redirect?[parameter: "error"] == error)
        #expect(response.status == (error == nil ? 400 : 302))
    }

    @Test func tokenExpiresAndItsRefreshTokenWorksOnce() throws {
        clock.advance(by: .hours(2))
        #expect(try twitter.get("/2/users/me", "Bearer " + TwitterStandIn.oauth2AccessToken).status == 401)
        let refresh: Form = [("grant_type", "refresh_token"), ("refresh_token", TwitterStandIn.oauth2RefreshToken)]
        let inBody = Form(
            refresh.pairs + [("client_id", TwitterStandIn.clientID), ("client_secret", TwitterStandIn.clientSecret)])
        #expect(
            twitter.respond(to: try request("/2/oauth2/token", form: inBody))["error"]?.string == "unauthorized_client")
        let renewed = try post(refresh)
        let bearer = "Bearer \(renewed["access_token"]?.string ?? "")"
        #expect(try post(refresh)["error"]?.string == "invalid_request")
        #expect(try twitter.get("/2/users/me", bearer).status == 200)
        _ = try post([("token", renewed["refresh_token"]?.string ?? "")], to: "revoke")
        #expect(try twitter.get("/2/users/me", bearer).status == 401)
    }

    @Test func recurseShowsAnOutOfBandCodeAndRotatesTokens() throws {
        let recurse = ControlledRecurse(clock: clock)
        let server = try recurse.serve()
        defer { server.stop() }
        let client: Form = [("client_id", RecurseStandIn.clientID), ("redirect_uri", "urn:ietf:wg:oauth:2.0:oob")]
        func token(_ grant: Form) throws -> Response {
            let form = Form(client.pairs + grant.pairs + [("client_secret", RecurseStandIn.clientSecret)])
            return recurse.respond(to: try request("/oauth/token", form: form))
        }
        let code = try Browser.visit("\(server.origin)/oauth/authorize?response_type=code&\(client.encoded)")
        let first = try token([("grant_type", "authorization_code"), ("code", code)])
        let refresh: Form = [("grant_type", "refresh_token"), ("refresh_token", first["refresh_token"]?.string ?? "")]
        let second = try token(refresh)
        #expect(try token(refresh)["error"]?.string == "invalid_grant")
        let statuses = try [first, second].map {
            try recurse.get("/api/v1/profiles/me", "Bearer \($0["access_token"]?.string ?? "")").status
        }
        #expect(statuses == [404, 200])
    }

    private func authorize(change: (inout Form) -> Void = { _ in }) throws -> Response {
        var query: Form = [
            ("response_type", "code"), ("client_id", TwitterStandIn.clientID), ("redirect_uri", callback),
            ("state", "s"),
            ("scope", "tweet.read users.read"), ("code_challenge", challenge), ("code_challenge_method", "S256"),
        ]
        change(&query)
        return try twitter.get("/i/oauth2/authorize?" + query.encoded)
    }

    private func exchange() throws -> Form {
        let code = try #require(try authorize().redirect?[parameter: "code"])
        return [
            ("grant_type", "authorization_code"), ("code", code), ("redirect_uri", callback),
            ("code_verifier", verifier),
        ]
    }

    private func post(_ form: Form, to endpoint: String = "token") throws -> Response {
        let basic = "Basic " + "\(TwitterStandIn.clientID):\(TwitterStandIn.clientSecret)".bytes.base64
        return twitter.respond(to: try request("/2/oauth2/" + endpoint, authorization: basic, form: form))
    }
}
