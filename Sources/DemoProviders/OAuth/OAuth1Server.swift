import SocialSyncHTTP
import SocialSyncSupport

/// The server's side of OAuth 1.0a (RFC 5849), for one app.
struct OAuth1Server {
    enum Fault {
        case malformed, unknownConsumer, badSignature, staleTimestamp, usedNonce, badToken, badCallback, badVerifier
    }

    struct Rules {
        let consumerKey, consumerSecret: String
        let signatureMethods: [String]
        /// If not, a login that names no callback is treated as `oob`.
        let requiresCallback: Bool
        let allowsRepeatedNames: Bool
        let hasNumericPIN: Bool
        /// What the access token's reply tells about the user.
        let identity: @Sendable (_ user: Int) -> Form
        let refusal: @Sendable (Fault, Call) -> Refusal
    }

    private struct Login {
        let secret, callback: String
        let expiry: Instant
        var approval: (verifier: String, user: Int)?
    }

    private static let toleratedSkew = 300
    private static let loginLifetime = Duration.minutes(15)

    private let rules: Rules
    private var logins: [String: Login] = [:]
    var tokens: [String: (secret: String, user: Int)]
    /// By timestamp, so that those too old to be replayed can be dropped.
    private var nonces: [Int: Set<String>] = [:]

    /// `token` is valid from the start, for the first user.
    init(_ rules: Rules, token: String, secret: String) {
        self.rules = rules
        tokens = [token: (secret, 0)]
    }

    mutating func issueRequestToken(_ call: Call) throws -> Response {
        let signed = try verify(call) { $0.isEmpty ? "" : nil }
        guard let callback = signed["oauth_callback"] ?? (rules.requiresCallback ? nil : "oob"),
            callback == "oob" || call.isRegistered(callback: callback)
        else { throw rules.refusal(.badCallback, call) }
        let token = freshToken()
        let secret = freshToken()
        logins[token] = Login(secret: secret, callback: callback, expiry: call.now + Self.loginLifetime)
        return reply(token, secret, with: [("oauth_callback_confirmed", "true")])
    }

    mutating func authorize(_ call: Call) -> Response {
        guard let token = call["oauth_token"], let login = logins[token], call.now < login.expiry, login.approval == nil
        else { return .page("This request token is unknown, used or expired.", status: 400) }
        let isTyped = login.callback == "oob"
        guard let user = call.consentingUser else {
            logins[token] = nil
            return isTyped ? .page("You refused access.") : .redirect(to: login.callback, adding: [("denied", token)])
        }
        // The leading zero catches a client that reads the PIN as a number.
        let verifier = isTyped && rules.hasNumericPIN ? "0\(Int.random(in: 100_000...999_999))" : freshToken()
        logins[token]?.approval = (verifier, user)
        return isTyped
            ? .page("Type this into the app:", code: verifier)
            : .redirect(to: login.callback, adding: [("oauth_token", token), ("oauth_verifier", verifier)])
    }

    mutating func issueAccessToken(_ call: Call) throws -> Response {
        let signed = try verify(call) { [logins] in logins[$0]?.secret }
        guard let login = logins.removeValue(forKey: signed["oauth_token"] ?? ""), call.now < login.expiry,
            let (verifier, user) = login.approval, signed["oauth_verifier"] == verifier
        else { throw rules.refusal(.badVerifier, call) }
        let token = freshToken()
        let secret = freshToken()
        tokens[token] = (secret, user)
        return reply(token, secret, with: rules.identity(user))
    }

    /// The user for whom an API call is signed.
    mutating func user(of call: Call) throws -> Int {
        let signed = try verify(call) { [tokens] in tokens[$0]?.secret }
        guard let user = tokens[signed["oauth_token"] ?? ""]?.user else { throw rules.refusal(.badToken, call) }
        return user
    }

    /// `secretOfToken` is given an empty token when the request names none.
    private mutating func verify(_ call: Call, secretOfToken: (String) -> String?) throws -> SignedRequest {
        guard let signed = SignedRequest(call.request), signed["oauth_version"] ?? "1.0" == "1.0",
            rules.signatureMethods.contains(signed["oauth_signature_method"] ?? ""),
            signed.repeatedNames.allSatisfy({ rules.allowsRepeatedNames && !$0.hasPrefix("oauth_") }),
            let nonce = signed["oauth_nonce"]?.nonEmpty, nonce.allSatisfy(\.isASCII),
            let timestamp = Int(signed["oauth_timestamp"] ?? "")
        else { throw rules.refusal(.malformed, call) }
        guard signed["oauth_consumer_key"] == rules.consumerKey else { throw rules.refusal(.unknownConsumer, call) }
        guard let secret = secretOfToken(signed["oauth_token"] ?? "") else { throw rules.refusal(.badToken, call) }
        guard signed.isSigned(consumerSecret: rules.consumerSecret, tokenSecret: secret) else {
            throw rules.refusal(.badSignature, call)
        }
        let timely = call.now.epochSeconds - Self.toleratedSkew...call.now.epochSeconds + Self.toleratedSkew
        guard timely.contains(timestamp) else { throw rules.refusal(.staleTimestamp, call) }
        nonces = nonces.filter { $0.key >= timely.lowerBound }
        guard nonces[timestamp, default: []].insert(nonce).inserted else { throw rules.refusal(.usedNonce, call) }
        return signed
    }

    private func reply(_ token: String, _ secret: String, with more: Form) -> Response {
        .text(
            Form([("oauth_token", token), ("oauth_token_secret", secret)] + more.pairs).encoded, type: Form.contentType)
    }
}

func freshToken() -> String { SystemRandomness().lettersAndDigits(28) }
