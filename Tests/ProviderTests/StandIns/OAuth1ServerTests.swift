import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Synchronization
import Testing

@testable import SocialSyncDemoProviders

struct OAuth1ServerTests {
    struct Vector {
        let url, header: String
        var form: String?
        let secret, tokenSecret: String
    }

    static let vectors = [
        // RFC 5849 section 1.2.
        Vector(
            url: "http://photos.example.net/photos?file=vacation.jpg&size=original",
            header: """
                realm="Photos", oauth_consumer_key="dpf43f3p2l4k3l03", oauth_token="nnch734d00sl2jdk", \
                oauth_timestamp="137131202", oauth_nonce="chapoH", oauth_signature="MdpQcU8iPSUjWoN%2FUDMsK2sui9I%3D"
                """, secret: "kd94hf93k423kf44", tokenSecret: "pfkkdhi9sl3r4s00"),
        // RFC 5849 section 3.1, with the signature as its errata correct it.
        Vector(
            url: "http://example.com/request?b5=%3D%253D&a3=a&c%40=&a2=r%20b",
            header: """
                realm="Example", oauth_consumer_key="9djdj82h48djs9d2", oauth_token="kkk9d7dh3k39sjv7", \
                oauth_timestamp="137131201", oauth_nonce="7d8f3e4a", oauth_signature="r6%2FTJjbCOr97%2F%2BUU0NsvSne7s5g%3D"
                """, form: "c2&a3=2+q", secret: "j49sk3j29djd", tokenSecret: "dh893hdasih9"),
        // An encoded comma, which the base string must encode again.
        Vector(
            url: "https://api.x.com/2/users/4100000001/tweets?max_results=100&tweet.fields=created_at%2Cauthor_id",
            header: """
                oauth_consumer_key="demo-key", oauth_token="4100000001-demo", oauth_nonce="n0nce", oauth_version="1.0", \
                oauth_timestamp="1700000000", oauth_signature="sdV2I005dO8T0jAk0SBuK4OpYMk%3D"
                """, secret: "demo-secret", tokenSecret: "demo-token-secret"),
    ]

    let clock = VirtualClock()
    let twitter: ControlledTwitter
    let app = Signer(token: nil, tokenSecret: "")
    let identity = "/1.1/account/verify_credentials.json"

    init() { twitter = ControlledTwitter(clock: clock) }

    @Test(arguments: vectors)
    func knownSignatureVerifiesUntilTheRequestChanges(vector: Vector) throws {
        var request = Request(url: try #require(WebAddress(vector.url)))
        if let form = vector.form {
            request = Request(
                method: "POST", url: request.url, headers: ["Content-Type": Form.contentType], body: form.bytes)
        }
        request.headers["Authorization"] = "OAuth oauth_signature_method=\"HMAC-SHA1\", " + vector.header
        #expect(
            SignedRequest(request)?.isSigned(consumerSecret: vector.secret, tokenSecret: vector.tokenSecret) == true)
        request.url[parameter: "extra"] = ""
        #expect(
            SignedRequest(request)?.isSigned(consumerSecret: vector.secret, tokenSecret: vector.tokenSecret) == false)
    }

    @Test(
        arguments: [
            (Signer(), 299, nil), (Signer(), 301, 135), (Signer(), -301, 135), (Signer(tokenSecret: "wrong"), 0, 32),
            (Signer(key: "wrong"), 0, 32), (Signer(token: "wrong"), 0, 89), (Signer(token: nil), 0, 89),
            (Signer(method: "PLAINTEXT"), 0, 215),
        ] as [(Signer, Int, Int?)])
    func faultyCallIsRefusedWithItsCode(signer: Signer, skew: Int, code: Int?) throws {
        let response = twitter.respond(to: try signer.sign(identity, at: clock.now + .seconds(skew)))
        #expect(response["errors.0.code"]?.int == code)
        #expect(response.isSuccess == (code == nil))
        #expect(response.date == clock.now)
    }

    @Test func nonceWorksOnceAndRevokedTokenNever() throws {
        let signed = try Signer().sign(identity, at: clock.now)
        #expect([signed, signed].map { twitter.respond(to: $0).status } == [200, 401])
        twitter.revokeTokens()
        #expect(twitter.respond(to: try Signer().sign(identity, at: clock.now))["errors.0.code"]?.int == 89)
        #expect(twitter.log.map(\.response.status) == [200, 401, 401])
    }

    @Test(arguments: [(Consent.asFirstUser, "miraquill"), (.asSecondUser, "otobrandt")])
    func pinLogsInWhoeverConsentedAndWorksOnce(consent: Consent, handle: String) throws {
        twitter.setConsent(consent)
        let login = try start(callback: "oob")
        let pin = try visit(login)
        let user = app.holding(tokenIn: try finish(login, verifier: pin))
        #expect(twitter.respond(to: try user.sign("/2/users/me", at: clock.now))["data.username"]?.string == handle)
        #expect(try finish(login, verifier: pin).status == 401)
    }

    @Test func wrongOrLatePINIsRefused() throws {
        let mistyped = try start(callback: "oob")
        let late = try start(callback: "oob")
        #expect(try finish(mistyped, verifier: String(visit(mistyped).dropFirst())).status == 401)
        let pin = try visit(late)
        clock.advance(by: .minutes(15))
        #expect(try finish(late, verifier: pin).status == 401)
    }

    @Test(arguments: [Consent.asFirstUser, .refused])
    func browserCarriesTheAnswerToTheCallback(consent: Consent) throws {
        let received = Mutex<Form>([])
        let listener = try LoopbackServer(handler: { request in
            received.withLock { $0 = request.url.parameters }
            return Response(status: 200)
        })
        defer { listener.stop() }
        twitter.setConsent(consent)
        let login = try start(callback: listener.origin + "/callback")
        _ = try visit(login)
        let answer = received.withLock { $0 }
        #expect(answer[consent == .refused ? "denied" : "oauth_token"] == login.token)
        #expect(try finish(login, verifier: answer["oauth_verifier"] ?? "").isSuccess == (consent != .refused))
    }

    @Test func callbackOffLoopbackMustBeRegistered() throws {
        #expect(try start(callback: "myapp://oauth").token == nil)
        twitter.register(callback: "myapp://oauth")
        #expect(try visit(start(callback: "myapp://oauth")).hasPrefix("myapp://oauth?oauth_token="))
    }

    private func start(callback: String) throws -> Signer {
        let signed = try app.sign("/oauth/request_token", at: clock.now, posting: [("oauth_callback", callback)])
        return app.holding(tokenIn: twitter.respond(to: signed))
    }

    private func visit(_ login: Signer) throws -> String {
        let server = try twitter.serve()
        defer { server.stop() }
        return try Browser.visit("\(server.origin)/oauth/authorize?oauth_token=\(login.token ?? "")")
    }

    private func finish(_ login: Signer, verifier: String) throws -> Response {
        twitter.respond(
            to: try login.sign("/oauth/access_token", at: clock.now, posting: [("oauth_verifier", verifier)]))
    }
}
