import SocialSyncDescriptors

/// `oauth1`: OAuth 1.0a, and the plain 1.0 that came before it.
struct OAuth1Scheme: Scheme {
    enum Grant: String, CaseIterable {
        case threeLegged = "three_legged"
        /// Trades a user name and password for a token.
        case xauth
        /// Signs with the app's key alone, or with a token from the config.
        case twoLegged = "two_legged"
    }

    static let vocabulary = Vocabulary.scheme(
        "oauth1",
        "grants request_token_url authorize_url access_token_url request_token_method access_token_method "
            + "request_token_params authorize_params signature send_in realm oob")
    private static let appSecrets = ["consumer_key", "consumer_secret"]

    let offered: [Grant]
    let requestTokenURL: Template?
    let authorizeURL: Template?
    let accessTokenURL: Template?
    let requestTokenMethod: String
    let accessTokenMethod: String
    let requestTokenParameters: NamedValues
    let authorizeParameters: NamedValues
    let signature: OAuth1Signer.Method
    let transmission: OAuth1Signer.Transmission
    let realm: String?
    /// The provider can show a PIN in place of a redirect.
    let hasOutOfBand: Bool

    init(_ section: Section, values: ValueReader) {
        let hasLogin = ["request_token_url", "authorize_url", "access_token_url"].contains { section[$0] != nil }
        offered = section.grants(or: hasLogin ? .threeLegged : .twoLegged)
        let hasLegs = offered.contains(.threeLegged)
        requestTokenURL = values.address(section.field("request_token_url", isRequired: hasLegs))
        authorizeURL = values.address(section.field("authorize_url", isRequired: hasLegs))
        accessTokenURL = values.address(
            section.field("access_token_url", isRequired: hasLegs || offered.contains(.xauth)))
        requestTokenMethod = section["request_token_method"]?.name(from: ["GET", "POST"], noun: "method") ?? "POST"
        accessTokenMethod = section["access_token_method"]?.name(from: ["GET", "POST"], noun: "method") ?? "POST"
        requestTokenParameters = values.namedValues(section["request_token_params"])
        authorizeParameters = values.namedValues(section["authorize_params"])
        signature = section["signature"]?.choice() ?? .hmacSHA1
        transmission = section["send_in"]?.choice() ?? .header
        realm = section["realm"]?.text()
        hasOutOfBand = section["oob"]?.bool() ?? true
    }

    var grants: [String] { offered.map(\.rawValue) }
    var secretNames: [String] { secretsUsed(grant: offered.contains(.xauth) ? Grant.xauth.rawValue : nil) }

    func grant(named name: String?) -> Grant { name.flatMap(Grant.init) ?? offered[0] }

    func needs(grant name: String?) -> AuthNeeds {
        let grant = grant(named: name)
        return AuthNeeds(
            required: Self.appSecrets + (grant == .xauth ? ["username", "password"] : []),
            needsLogin: grant == .threeLegged, hasCallback: grant == .threeLegged)
    }

    func secretsUsed(grant: String?) -> [String] {
        needs(grant: grant).secrets.map(\.name) + ["token", "token_secret"]
    }

    func mechanism(in context: SchemeContext) throws(AuthError) -> any Mechanism {
        try OAuth1(scheme: self, context: context)
    }
}
