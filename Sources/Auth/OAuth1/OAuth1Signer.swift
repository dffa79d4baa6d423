import SocialSyncHTTP
import SocialSyncSupport

/// Signs requests as RFC 5849 section 3 lays down.
struct OAuth1Signer: Sendable {
    enum Method: String, CaseIterable, Sendable {
        case hmacSHA1 = "HMAC-SHA1"
        case hmacSHA256 = "HMAC-SHA256"
        case plaintext = "PLAINTEXT"
    }

    enum Transmission: String, CaseIterable, Sendable { case header, query }

    var method: Method
    var transmission = Transmission.header
    var realm: String?
    var consumerKey: String
    var consumerSecret: String

    /// `extra` are further protocol parameters, such as `oauth_callback`.
    func signed(_ request: Request, tokens: Tokens, nonce: String, timestamp: Int, extra: Form = []) -> Request {
        var request = request
        // A provider's next-page link may repeat the parameters of the request before.
        for (name, _) in request.url.parameters.pairs where name.hasPrefix("oauth_") {
            request.url[parameter: name] = nil
        }
        var own: Form = [
            ("oauth_consumer_key", consumerKey), ("oauth_nonce", nonce), ("oauth_signature_method", method.rawValue),
            ("oauth_timestamp", String(timestamp)), ("oauth_version", "1.0"),
        ]
        own["oauth_token"] = tokens.access
        own.pairs += extra.pairs
        own["oauth_signature"] = signature(of: request, protocolParameters: own, tokenSecret: tokens.secret ?? "")
        switch transmission {
        case .query: request.url.append(own)
        case .header:
            let quotedRealm = realm.map { "realm=\"\($0.backslashed)\"" }
            let fields = own.pairs.map { "\($0.name)=\"\($0.value.percentEncoded())\"" }
            request.headers["Authorization"] =
                "OAuth " + ([quotedRealm].compactMap(\.self) + fields).joined(separator: ", ")
        }
        return request
    }

    func signature(of request: Request, protocolParameters: Form, tokenSecret: String) -> String {
        let key = "\(consumerSecret.percentEncoded())&\(tokenSecret.percentEncoded())"
        guard method != .plaintext else { return key }
        let text = Self.baseString(of: request, protocolParameters: protocolParameters)
        return (method == .hmacSHA1 ? Digest.sha1 : .sha256).hmac(key: key.bytes, message: text.bytes).base64
    }

    /// Section 3.4.1. Pairs are sorted after they are encoded, by name and then by value.
    static func baseString(of request: Request, protocolParameters: Form) -> String {
        let pairs = (request.url.parameters.pairs + request.form.pairs + protocolParameters.pairs)
            .map { ($0.name.percentEncoded(), $0.value.percentEncoded()) }
        let normalized = pairs.sorted(by: <).map { "\($0)=\($1)" }.joined(separator: "&")
        return [request.method.uppercased(), request.url.origin + request.url.path, normalized]
            .map { $0.percentEncoded() }.joined(separator: "&")
    }

    /// A protocol parameter of a signed request.
    static func parameter(_ name: String, of request: Request) -> String? {
        Challenge.all(in: request.headers["Authorization"] ?? "").first?.parameters[name]?.percentDecoded
            ?? request.url[parameter: name]
    }
}
