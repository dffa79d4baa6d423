import SocialSync
import SocialSyncDemoProviders
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@testable import SocialSyncAuth

/// The stand-in checks signatures, nonces and timestamps with code of its own.
struct OAuth1Tests {
    private static let legs = """
        "type": "oauth1", "request_token_url": "https://api.x.com/oauth/request_token",
        "authorize_url": "https://api.x.com/oauth/authorize", "access_token_url": "https://api.x.com/oauth/access_token"
        """
    private static let keys = """
        "consumer_key": "\(TwitterStandIn.consumerKey)", "consumer_secret": "\(TwitterStandIn.consumerSecret)"
        """
    private static let token = """
        "token": "\(TwitterStandIn.accessToken)", "token_secret": "\(TwitterStandIn.accessTokenSecret)"
        """

    private let serverClock = VirtualClock()
    private let standIn: Controlled<TwitterStandIn>

    init() { standIn = Controlled(TwitterStandIn(clock: serverClock)) }

    private func rig(secrets: String = keys) throws -> Rig {
        let rig = try Rig(
            account: #""secrets": {\#(secrets)}, "redirect_uri": "http://127.0.0.1:0/callback""#,
            handler: standIn.respond)
        let descriptor = """
            {"format": 1, "id": "test", "base_url": "https://api.x.com", "auth": [{\(Self.legs)}],
             "shapes": {"user": {"kind": "person", "id": "$.data.id"}},
             "streams": {"me": {"type": "identity", "path": "/2/users/me", "shape": "user"}}}
            """
        try rig.harness.folder.write(descriptor, to: "providers/test.json")
        return rig
    }

    private var browsing: Visitor {
        Visitor(visit: { [standIn] address in
            let target = try #require(
                standIn.respond(to: Request(url: address)).headers["Location"].flatMap(WebAddress.init))
            _ = try CurlTransport().send(Request(url: target), timeout: .seconds(30))
            return nil
        })
    }

    private func sent(_ name: String, by rig: Rig) -> [String] {
        rig.harness.requests.compactMap { OAuth1Signer.parameter(name, of: $0) }
    }

    @Test(arguments: [1200, -1200])
    func clockSkewCostsOneRetryAndIsKept(seconds: Int) throws {
        serverClock.advance(by: .seconds(seconds))
        let rig = try rig(secrets: "\(Self.keys), \(Self.token)")
        #expect(try rig.sync().exitStatus == 0)
        #expect(
            sent("oauth_timestamp", by: rig)
                == [rig.harness.clock.now, serverClock.now].map { String($0.epochSeconds) })
        #expect(Set(sent("oauth_nonce", by: rig)).count == 2)
        #expect(
            sent("oauth_nonce", by: rig).allSatisfy {
                (20...30).contains($0.count) && $0.utf8.allSatisfy { $0.isLetter || $0.isDigit }
            })
        #expect(try rig.sync().exitStatus == 0)
        #expect(rig.harness.requests.count == 1)
    }

    @Test func aRevokedTokenSendsNothingUntilTheNextLogin() throws {
        let rig = try rig(secrets: Self.keys + #", "token": "revoked", "token_secret": "revoked-secret""#)
        for requests in [1, 0] {
            #expect(try rig.sync().exitStatus == 3)
            #expect(rig.harness.requests.count == requests)
        }
        try rig.login(.init(), as: browsing)
        #expect(try rig.sync().exitStatus == 0)
    }

    @Test func aRefusalReachesTheListener() {
        standIn.setConsent(.refused)
        #expect(complaint { try rig().login(.init(), as: browsing) } == "Access was refused at the provider.")
    }

    @Test func aTokenWithoutItsSecretIsNamed() throws {
        #expect(
            try rig(secrets: Self.keys + #", "token": "alone""#).sync().errors.contains("'token_secret' is not set"))
    }

    @Test func aPlainOAuth10ServerGetsTheCallbackLateAndNoVerifier() throws {
        let account = #""secrets": {"consumer_key": "key", "consumer_secret": "a&b"}, "redirect_uri": "myapp://back""#
        let rig = try Rig(auth: Self.legs + #", "signature": "plaintext", "send_in": "query""#, account: account) {
            Response(json: $0.url.path.hasPrefix("/list") ? "[]" : "oauth_token=t&oauth_token_secret=x%2Fy%3D")
        }
        let person = Visitor(visit: { _ in "" })
        try rig.login(as: person)
        #expect(person.shown.value?[parameter: "oauth_callback"] == "myapp://back")
        #expect(sent("oauth_verifier", by: rig).isEmpty)
        try rig.sync()
        #expect(rig.harness.requests[0].url.query.hasSuffix("&oauth_signature=a%2526b%26x%252Fy%253D"))
    }
}
