import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// The server's side of OAuth 2's authorization code grant (RFC 6749), with PKCE (RFC 7636), revocation (RFC 7009)
/// and refresh tokens that work once.
struct OAuth2Server {
    struct Rules {
        let clientID, clientSecret: String
        /// A second app, which has no secret.
        var publicClientID: String?
        let acceptsSecretInBody: Bool
        let requiresPKCEAndState: Bool
        let allowsOutOfBand: Bool
        let scopes: [String]
        /// Granted when none is asked for. Nil makes asking mandatory.
        var defaultScope: String?
        /// The scope without which no refresh token is given.
        var refreshScope: String?
        let codeLifetime: Duration
        /// The `error` for a wrong client, and that for a dead code or refresh token.
        let clientError, grantError: String
        let tokenType: String
        let sendsCreationTime: Bool
    }

    struct Grant {
        let client: String
        let user: Int
        let scopes: [String]
    }

    enum Access {
        case granted(Grant)
        case expired, unknown
    }

    private struct Code {
        let grant: Grant
        let redirect: String
        let challenge: String?
        let isChallengeHashed: Bool
        let expiry: Instant
    }

    struct Session {
        let grant: Grant
        let accessToken: String
        let refreshToken: String?
        let issued: Instant
    }

    private static let outOfBand = "urn:ietf:wg:oauth:2.0:oob"
    private static let tokenSeconds = 7200

    private let rules: Rules
    private var codes: [String: Code] = [:]
    var sessions: [Session]

    /// The two tokens are issued `now`, to the first user, with every scope.
    init(_ rules: Rules, accessToken: String, refreshToken: String, now: Instant) {
        self.rules = rules
        let grant = Grant(client: rules.clientID, user: 0, scopes: rules.scopes)
        sessions = [Session(grant: grant, accessToken: accessToken, refreshToken: refreshToken, issued: now)]
    }

    func access(with token: String, now: Instant) -> Access {
        guard let session = sessions.first(where: { $0.accessToken == token }) else { return .unknown }
        return now < session.issued + .seconds(Self.tokenSeconds) ? .granted(session.grant) : .expired
    }

    mutating func authorize(_ call: Call) -> Response {
        guard let client = call["client_id"], client == rules.clientID || client == rules.publicClientID else {
            return .page("No app has this client id.", status: 400)
        }
        guard let redirect = call["redirect_uri"],
            redirect == Self.outOfBand ? rules.allowsOutOfBand : call.isRegistered(callback: redirect)
        else { return .page("This redirect address is not registered.", status: 400) }
        func sendBack(_ name: String, _ value: String) -> Response {
            if redirect == Self.outOfBand {
                return name == "code" ? .page("Paste this into the app:", code: value) : .page(value, status: 400)
            }
            var form: Form = [(name, value)]
            form["state"] = call["state"]
            return .redirect(to: redirect, adding: form)
        }
        let scopes = words(call["scope"]?.nonEmpty ?? rules.defaultScope ?? "")
        if let error = fault(inAuthorization: call, scopes: scopes) { return sendBack("error", error) }
        guard let user = call.consentingUser else { return sendBack("error", "access_denied") }
        let code = freshToken()
        codes[code] = Code(
            grant: Grant(client: client, user: user, scopes: scopes), redirect: redirect,
            challenge: call["code_challenge"], isChallengeHashed: call["code_challenge_method"] == "S256",
            expiry: call.now + rules.codeLifetime)
        return sendBack("code", code)
    }

    mutating func issueToken(_ call: Call) throws -> Response {
        let client = try client(of: call)
        let form = call.request.form
        switch form["grant_type"] {
        case "authorization_code":
            guard let code = codes.removeValue(forKey: form["code"] ?? ""), code.grant.client == client,
                call.now < code.expiry
            else { throw Self.refusal(rules.grantError, "The authorization code is invalid, used or expired.") }
            guard form["redirect_uri"] == code.redirect else {
                throw Self.refusal(rules.grantError, "The redirect address is not that of the authorization.")
            }
            guard Self.verifier(form["code_verifier"], answers: code) else {
                throw Self.refusal(rules.grantError, "The code verifier does not match the challenge.")
            }
            return startSession(code.grant, now: call.now)
        case "refresh_token":
            guard let token = form["refresh_token"],
                let index = sessions.firstIndex(where: { $0.refreshToken == token && $0.grant.client == client })
            else { throw Self.refusal(rules.grantError, "Value passed for the token was invalid.") }
            return startSession(sessions.remove(at: index).grant, now: call.now)
        default: throw Self.refusal("unsupported_grant_type", "The grant type is missing or not supported.")
        }
    }

    mutating func revoke(_ call: Call) throws -> Response {
        let client = try client(of: call)
        guard let token = call.request.form["token"] else {
            throw Self.refusal("invalid_request", "No token was sent.")
        }
        sessions.removeAll { $0.grant.client == client && ($0.accessToken == token || $0.refreshToken == token) }
        return .json([:])
    }

    private func fault(inAuthorization call: Call, scopes: [String]) -> String? {
        guard call["response_type"] == "code" else { return "unsupported_response_type" }
        guard !scopes.isEmpty, scopes.allSatisfy(rules.scopes.contains) else { return "invalid_scope" }
        guard ["S256", "plain"].contains(call["code_challenge_method"] ?? "plain") else { return "invalid_request" }
        let isProtected = call["code_challenge"]?.nonEmpty != nil && (1...500).contains(call["state"]?.count ?? 0)
        return isProtected || !rules.requiresPKCEAndState ? nil : "invalid_request"
    }

    private func client(of call: Call) throws -> String {
        let form = call.request.form
        if let basic = call.basicCredentials {
            // Section 2.3 allows one way of authenticating a request.
            if basic == "\(rules.clientID):\(rules.clientSecret)", form["client_secret"] == nil {
                return rules.clientID
            }
        } else if let id = form["client_id"] {
            let hasSecret = rules.acceptsSecretInBody && form["client_secret"] == rules.clientSecret
            if id == rules.publicClientID || (id == rules.clientID && hasSecret) { return id }
        }
        throw Self.refusal(rules.clientError, "Client authentication failed.", status: 401)
    }

    private static func verifier(_ verifier: String?, answers code: Code) -> Bool {
        guard let challenge = code.challenge else { return verifier == nil }
        guard let bytes = verifier?.bytes, (43...128).contains(bytes.count),
            bytes.allSatisfy({ $0.isLetter || $0.isDigit || "-._~".utf8.contains($0) })
        else { return false }
        return challenge == (code.isChallengeHashed ? Digest.sha256.hash(bytes).base64URL : verifier)
    }

    private mutating func startSession(_ grant: Grant, now: Instant) -> Response {
        let isRefreshable = rules.refreshScope.map(grant.scopes.contains) ?? true
        let session = Session(
            grant: grant, accessToken: freshToken(), refreshToken: isRefreshable ? freshToken() : nil, issued: now)
        sessions.append(session)
        let body: JSONValue = [
            "token_type": .string(rules.tokenType), "expires_in": JSONValue(Self.tokenSeconds),
            "access_token": .string(session.accessToken), "refresh_token": JSONValue(session.refreshToken),
            "scope": .string(grant.scopes.joined(separator: " ")),
            "created_at": rules.sendsCreationTime ? JSONValue(now.epochSeconds) : .null,
        ]
        return .json(body.droppingNulls)
    }

    private static func refusal(_ error: String, _ description: String, status: Int = 400) -> Refusal {
        Refusal(status, ["error": .string(error), "error_description": .string(description)])
    }
}
