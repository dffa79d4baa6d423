import SocialSync
import SocialSyncDescriptors
import Testing

struct SchemeReadingTests {
    private func read(_ auth: String) throws -> AuthDefinition {
        let source = Source(file: "test.json", bytes: Rig.descriptor(auth: auth).bytes)
        return try Descriptor.read(source, auth: AuthSchemes.builtIn).auth[0]
    }

    @Test(arguments: [
        (#""type": "oauth3""#, "unknown auth type"), (Rig.oauth2 + #", "pcke": true"#, "pkce"),
        (#""type": "oauth2", "token_url": "https://a.example""#, "'authorize_url' is missing"),
        (Rig.oauth2 + #", "grants": ["device_code"]"#, "'device_url' is missing"),
        (
            Rig.oauth2 + #", "authorize_params": {"key": "{secrets.client_secret}"}"#,
            "{secrets.client_secret} is not known"
        ),
        (#""type": "oauth1", "authorize_url": "https://a.example""#, "'request_token_url' is missing"),
        (#""type": "oauth1", "signature": "RSA-SHA1""#, "HMAC-SHA1"), (#""type": "token""#, "'headers'"),
        (
            #""type": "session", "login": {"url": "https://{secrets.password}.example"}, "access_token": "$.a""#,
            "is not known"
        ),
        (
            #""type": "session", "login": {"url": "https://a.example", "form": {}, "json": {}}, "access_token": "$.a""#,
            "not both"
        ),
    ])
    func aMistakeInASchemeIsNamed(auth: String, named: String) {
        #expect(complaint { _ = try read(auth) }.contains(named))
    }

    /// `?` marks what is optional, and `*` what is hidden as it is typed.
    @Test(arguments: [
        (Rig.oauth2, "client_id client_secret?*", true, true),
        (Rig.oauth2 + #", "client_auth": "none""#, "client_id", true, true),
        (Rig.oauth2 + #", "grants": ["client_credentials"]"#, "client_id client_secret*", false, false),
        (Rig.oauth2 + #", "grants": ["password"]"#, "client_id username password* client_secret?*", false, false),
        (Rig.oauth2 + #", "register": {"url": "https://a.example"}"#, "", true, false),
        (#""type": "oauth1""#, "consumer_key consumer_secret*", false, false),
        (#""type": "basic""#, "username password*", false, false),
    ])
    func aSchemeTellsWhatToAskFor(auth: String, secrets: String, needsLogin: Bool, hasCallback: Bool) throws {
        let needs = try read(auth).needs()
        #expect(
            needs.secrets.map { $0.name + ($0.isRequired ? "" : "?") + ($0.isHidden ? "*" : "") }.joined(separator: " ")
                == secrets)
        #expect(needs.needsLogin == needsLogin)
        #expect((needs.redirectURI != nil) == hasCallback)
    }

    @Test func aLoginAddressMustBeHTTPS() throws {
        let rig = try Rig(auth: Rig.oauth2.replacing("https:", with: "http:")) { _ in Response(status: 500) }
        #expect(try rig.sync().errors.contains("not HTTPS"))
        #expect(rig.harness.requests.isEmpty)
    }
}
