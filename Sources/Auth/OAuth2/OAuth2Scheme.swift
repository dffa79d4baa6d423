import SocialSyncDescriptors

/// `oauth2`: RFC 6749, with PKCE (RFC 7636), the device grant (RFC 8628) and revocation (RFC 7009).
struct OAuth2Scheme: Scheme {
    enum Grant: String, CaseIterable {
        case authorizationCode = "authorization_code"
        case implicit, password
        case clientCredentials = "client_credentials"
        case deviceCode = "device_code"

        var hasCallback: Bool { self == .authorizationCode || self == .implicit }
        var needsPerson: Bool { hasCallback || self == .deviceCode }
    }

    enum ClientAuth: String, CaseIterable {
        case basic, body, none
        /// Basic even for an app that has no secret.
        case alwaysBasic = "always_basic"
    }

    static let vocabulary = Vocabulary.scheme(
        "oauth2",
        "grants authorize_url token_url device_url revoke_url register scopes scope_separator pkce client_auth "
            + "authorize_params token_params oob issuer headers query")

    let offered: [Grant]
    let authorizeURL: Template?
    let tokenURL: Template?
    let deviceURL: Template?
    let revokeURL: Template?
    /// What the server calls itself in the `iss` of a redirect.
    let issuer: Template?
    let registration: RequestTemplate?
    /// Those that every account asks for.
    let scopes: [String]
    let scopeSeparator: String
    let usesPKCE: Bool
    let clientAuth: ClientAuth
    let authorizeParameters: NamedValues
    let tokenParameters: NamedValues
    /// The provider can show a code in place of a redirect.
    let hasOutOfBand: Bool
    let placement: Placement
    /// Those that `headers`, `query` and `token_params` name.
    let ownSecrets: [String]

    init(_ section: Section, values: ValueReader) {
        offered = section.grants(or: .authorizationCode)
        authorizeURL = values.address(
            section.field("authorize_url", isRequired: offered.contains(where: \.hasCallback)))
        tokenURL = values.address(section.field("token_url", isRequired: offered != [.implicit]))
        deviceURL = values.address(section.field("device_url", isRequired: offered.contains(.deviceCode)))
        revokeURL = values.address(section["revoke_url"])
        issuer = values.address(section["issuer"])
        registration = RequestTemplate(
            section["register"], plain: values, values: values.allowing(["redirect_uri", "scope"]))
        scopes = section["scopes"]?.texts() ?? []
        scopeSeparator = section["scope_separator"]?.text() ?? " "
        usesPKCE = section["pkce"]?.bool() ?? false
        clientAuth = section["client_auth"]?.choice() ?? .basic
        authorizeParameters = values.namedValues(section["authorize_params"])
        hasOutOfBand = section["oob"]?.bool() ?? false
        let inTokenRequest = values.allowing(secrets: true)
        let inRequest = values.allowing(["access_token"], secrets: true)
        tokenParameters = inTokenRequest.namedValues(section["token_params"])
        placement = Placement(section, values: inRequest).orBearer
        ownSecrets = Set(inTokenRequest.secretNames + inRequest.secretNames).sorted()
    }

    var grants: [String] { offered.map(\.rawValue) }
    var secretNames: [String] { secretsUsed(grant: offered.contains(.password) ? Grant.password.rawValue : nil) }

    func grant(named name: String?) -> Grant { name.flatMap(Grant.init) ?? offered[0] }

    func needs(grant name: String?) -> AuthNeeds {
        let grant = grant(named: name)
        if registration != nil, grant.hasCallback { return AuthNeeds(required: ownSecrets, needsLogin: true) }
        let hasSecret = clientAuth != .none && grant != .implicit
        var standard = ["client_id"]
        if hasSecret, grant == .clientCredentials { standard.append("client_secret") }
        if grant == .password { standard += ["username", "password"] }
        let required = standard + ownSecrets.filter { !standard.contains($0) }
        return AuthNeeds(
            required: required, optional: hasSecret && !required.contains("client_secret") ? ["client_secret"] : [],
            needsLogin: grant.needsPerson, hasCallback: grant.hasCallback)
    }

    func secretsUsed(grant name: String?) -> [String] {
        var standard = ["client_id", "access_token", "refresh_token"]
        if clientAuth != .none { standard.append("client_secret") }
        if grant(named: name) == .password { standard += ["username", "password"] }
        return standard + ownSecrets.filter { !standard.contains($0) }
    }

    func mechanism(in context: SchemeContext) throws(AuthError) -> any Mechanism {
        try OAuth2(scheme: self, context: context)
    }
}
