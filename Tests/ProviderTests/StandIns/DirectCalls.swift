import SocialSyncDemoProviders
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import Testing

/// A request for a stand-in that is called in-process.
func request(_ target: String, authorization: String? = nil, form: Form? = nil) throws -> Request {
    let url = try #require(WebAddress("http://127.0.0.1:9" + target))
    var request = form.map { Request(url: url, form: $0) } ?? Request(url: url)
    request.headers["User-Agent"] = "StandInTests/1.0"
    request.headers["Authorization"] = authorization
    return request
}

/// A minimal OAuth 1 client, set up as Twitter's first user.
struct Signer {
    var key = TwitterStandIn.consumerKey
    var secret = TwitterStandIn.consumerSecret
    var token: String? = TwitterStandIn.accessToken
    var tokenSecret = TwitterStandIn.accessTokenSecret
    var method = "HMAC-SHA1"

    func sign(_ target: String, at time: Instant, posting extra: Form? = nil) throws -> Request {
        var request = try request(target, form: extra.map { _ in [] })
        var oauth = extra ?? []
        oauth.pairs += [
            ("oauth_consumer_key", key), ("oauth_nonce", SystemRandomness().lettersAndDigits(24)),
            ("oauth_timestamp", String(time.epochSeconds)), ("oauth_signature_method", method),
        ]
        oauth["oauth_token"] = token
        let sorted = Form((oauth.pairs + request.url.parameters.pairs).sorted { $0.name < $1.name })
        let base = [request.method, request.url.origin + request.url.path, sorted.encoded].map { $0.percentEncoded() }
        let signingKey = secret.percentEncoded() + "&" + tokenSecret.percentEncoded()
        let hmac = Digest.sha1.hmac(key: signingKey.bytes, message: base.joined(separator: "&").bytes)
        oauth["oauth_signature"] = method == "PLAINTEXT" ? signingKey : hmac.base64
        request.headers["Authorization"] =
            "OAuth " + oauth.pairs.map { "\($0.name)=\"\($0.value.percentEncoded())\"" }.joined(separator: ", ")
        return request
    }

    func holding(tokenIn response: Response) -> Signer {
        let form = Form(parsing: String(utf8: response.body))
        return Signer(
            key: key, secret: secret, token: form["oauth_token"], tokenSecret: form["oauth_token_secret"] ?? "",
            method: method)
    }
}

extension StandIn {
    func get(_ target: String, _ authorization: String? = nil) throws -> Response {
        respond(to: try request(target, authorization: authorization))
    }
}

extension Response {
    /// The value at a path of names and indexes, such as `data.0.id`.
    subscript(path: String) -> JSONNode? {
        path.split(separator: ".").reduce(try? JSONNode(parsing: body)) { node, step in
            Int(step).map { node?.elements.dropFirst($0).first } ?? node?[String(step)]
        }
    }

    func values(_ name: String, in path: String = "") -> [String] {
        self[path]?.elements.compactMap { $0[name]?.text } ?? []
    }

    var redirect: WebAddress? { headers["Location"].flatMap(WebAddress.init) }
}
