import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// What one endpoint answers, and whom.
struct TwitterEndpoint {
    typealias Answer = (_ subject: String, _ viewer: Int?) throws -> JSONValue

    /// With `*` for the subject.
    let path: String
    /// Requests in 15 minutes. With no `appLimit`, app-only tokens are refused.
    let userLimit: Int
    var appLimit: Int?
    var acceptsOAuth1 = true
    /// What an OAuth 2 user token needs. Nil refuses them all.
    var scopes: [String]?
    let answer: Answer
}

/// Logs users in, tells who is calling, and keeps a window of requests for each caller and endpoint.
struct TwitterGate {
    private typealias Keys = TwitterStandIn

    struct Window {
        var remaining: Int
        let reset: Instant
    }

    var oauth1: OAuth1Server
    var oauth2: OAuth2Server
    /// By `bucket`.
    var windows: [String: Window] = [:]

    init(now: Instant) {
        let rules1 = OAuth1Server.Rules(
            consumerKey: Keys.consumerKey, consumerSecret: Keys.consumerSecret, signatureMethods: ["HMAC-SHA1"],
            requiresCallback: true, allowsRepeatedNames: false, hasNumericPIN: true,
            identity: {
                [("user_id", String(Person(index: $0).twitterID)), ("screen_name", Person(index: $0).handle())]
            },
            refusal: { TwitterErrors.refusal(of: $0, $1) })
        let rules2 = OAuth2Server.Rules(
            clientID: Keys.clientID, clientSecret: Keys.clientSecret, publicClientID: Keys.publicClientID,
            acceptsSecretInBody: false, requiresPKCEAndState: true, allowsOutOfBand: false,
            scopes: words("tweet.read users.read like.read bookmark.read follows.read list.read offline.access"),
            refreshScope: "offline.access", codeLifetime: .seconds(30), clientError: "unauthorized_client",
            grantError: "invalid_request", tokenType: "bearer", sendsCreationTime: false)
        oauth1 = OAuth1Server(rules1, token: Keys.accessToken, secret: Keys.accessTokenSecret)
        oauth2 = OAuth2Server(
            rules2, accessToken: Keys.oauth2AccessToken, refreshToken: Keys.oauth2RefreshToken, now: now)
    }

    /// Nil if the call is no part of a login.
    mutating func login(_ call: Call) throws -> Response? {
        switch call.route {
        case "POST /oauth/request_token": try oauth1.issueRequestToken(call)
        case "GET /oauth/authorize", "GET /oauth/authenticate": oauth1.authorize(call)
        case "POST /oauth/access_token": try oauth1.issueAccessToken(call)
        case "GET /i/oauth2/authorize": oauth2.authorize(call)
        case "POST /2/oauth2/token": try oauth2.issueToken(call)
        case "POST /2/oauth2/revoke": try oauth2.revoke(call)
        case "POST /oauth2/token": try Self.issueAppToken(call)
        default: nil
        }
    }

    mutating func admit(_ call: Call, to endpoint: TwitterEndpoint) throws -> Response {
        let viewer = try viewer(of: call, at: endpoint)
        let limit = viewer == nil ? endpoint.appLimit ?? 0 : endpoint.userLimit
        let bucket = Self.bucket(viewer: viewer, endpoint: endpoint)
        var window = Self.window(of: limit, opening: call.now)
        if let current = windows[bucket], call.now < current.reset { window = current }
        var response = Response {
            guard window.remaining > 0 else {
                throw endpoint.scopes == nil
                    ? TwitterErrors.coded(429, 88, "Rate limit exceeded")
                    : TwitterErrors.plain(429, "Too Many Requests")
            }
            window.remaining -= 1
            return .json(try endpoint.answer(call.match(endpoint.path) ?? "", viewer))
        }
        windows[bucket] = window
        response.headers["x-rate-limit-limit"] = String(limit)
        response.headers["x-rate-limit-remaining"] = String(window.remaining)
        response.headers["x-rate-limit-reset"] = String(window.reset.epochSeconds)
        return response
    }

    /// Nil for an app-only token.
    private mutating func viewer(of call: Call, at endpoint: TwitterEndpoint) throws -> Int? {
        let wrongKind =
            endpoint.scopes == nil
            ? TwitterErrors.coded(403, 220, "Your credentials do not allow access to this resource.")
            : TwitterErrors.problem(
                403, "Unsupported Authentication", type: "unsupported-authentication",
                "This kind of authentication is forbidden for this endpoint.")
        guard let token = call.credentials("Bearer") else {
            let user = try oauth1.user(of: call)
            guard endpoint.acceptsOAuth1 else { throw wrongKind }
            return user
        }
        if token == Keys.bearerToken {
            guard endpoint.appLimit != nil else { throw wrongKind }
            return nil
        }
        guard case .granted(let grant) = oauth2.access(with: token, now: call.now) else {
            throw TwitterErrors.refusal(of: .badToken, call)
        }
        guard let scopes = endpoint.scopes else { throw wrongKind }
        guard scopes.allSatisfy(grant.scopes.contains) else { throw TwitterErrors.forbidden }
        return grant.user
    }

    private static func issueAppToken(_ call: Call) throws -> Response {
        guard call.basicCredentials == "\(Keys.consumerKey):\(Keys.consumerSecret)",
            call.request.form["grant_type"] == "client_credentials"
        else { throw TwitterErrors.coded(403, 99, "Unable to verify your credentials") }
        return .json(["token_type": "bearer", "access_token": .string(Keys.bearerToken)])
    }

    /// Each user has a window at each endpoint, and so has the app.
    static func bucket(viewer: Int?, endpoint: TwitterEndpoint) -> String {
        "\(viewer.map(String.init) ?? "app") \(endpoint.path)"
    }

    /// It ends on a whole second, as its header says.
    static func window(of requests: Int, opening now: Instant) -> Window {
        Window(remaining: requests, reset: Instant(milliseconds: now.epochSeconds * 1000) + .minutes(15))
    }
}
