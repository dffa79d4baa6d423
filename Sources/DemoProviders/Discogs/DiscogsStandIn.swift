import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// Discogs: its four kinds of credentials, and one moving window of requests for all callers.
package final class DiscogsStandIn: StandIn {
    package static let consumerKey = "dcKey7Rm2Xq9Lt4Vb6Nz1H"
    package static let consumerSecret = "dcSecret5Jw8Pf3Yk0Gd7Ca2"
    /// With `accessTokenSecret`, an OAuth 1 login of the first user.
    package static let accessToken = "dcToken1Es6Uh4Mo9Bi3Wr8"
    package static let accessTokenSecret = "dcTokenSecret2Zv7Qn5Ty0K"
    package static let personalToken = "dcPersonal8Fx3Al6Sg1Dp4"

    struct State {
        var oauth: OAuth1Server
        var library: DiscogsLibrary
        var personalTokens = [DiscogsStandIn.personalToken]
        var recentCalls: [Instant] = []
    }

    static let callsPerMinute = 60
    private static let anonymousCallsPerMinute = 25

    package let clock: any WallClock
    let state: Mutex<State>

    package init(clock: any WallClock) {
        let rules = OAuth1Server.Rules(
            consumerKey: Self.consumerKey, consumerSecret: Self.consumerSecret,
            signatureMethods: ["PLAINTEXT", "HMAC-SHA1"], requiresCallback: false, allowsRepeatedNames: true,
            hasNumericPIN: false, identity: { _ in [] }, refusal: { Self.refusal(of: $0, $1) })
        let oauth = OAuth1Server(rules, token: Self.accessToken, secret: Self.accessTokenSecret)
        self.clock = clock
        state = Mutex(State(oauth: oauth, library: DiscogsLibrary(now: clock.now)))
    }

    package func answer(_ call: Call) throws -> Response {
        try state.withLock { state in
            if call.route == "GET /oauth/authorize" { return state.oauth.authorize(call) }
            let agent = call.request.headers["User-Agent"]?.lowercased() ?? ""
            guard !agent.isEmpty, !agent.hasPrefix("curl/"), !agent.hasPrefix("mozilla/") else {
                throw Refusal(403, message: "A User-Agent that names your application is required.")
            }
            switch call.route {
            case "GET /oauth/request_token", "POST /oauth/request_token":
                return try state.oauth.issueRequestToken(call)
            case "POST /oauth/access_token": return try state.oauth.issueAccessToken(call)
            default: return Self.metered(call, &state)
            }
        }
    }

    private static func metered(_ call: Call, _ state: inout State) -> Response {
        let caller = Result { try Self.caller(of: call, &state) }
        let isAnonymous = (try? caller.get() == .anonymous) ?? true
        let limit = isAnonymous ? anonymousCallsPerMinute : callsPerMinute
        state.recentCalls.removeAll { call.now - $0 >= .seconds(60) }
        var response = Response {
            guard state.recentCalls.count < limit else {
                throw Refusal(429, message: "You are making requests too quickly.")
            }
            state.recentCalls.append(call.now)
            return try DiscogsAPI(call: call, caller: caller.get(), library: state.library).response()
        }
        response.headers["X-Discogs-Ratelimit"] = String(limit)
        response.headers["X-Discogs-Ratelimit-Used"] = String(state.recentCalls.count)
        response.headers["X-Discogs-Ratelimit-Remaining"] = String(max(limit - state.recentCalls.count, 0))
        return response
    }

    private static func caller(of call: Call, _ state: inout State) throws -> DiscogsAPI.Caller {
        if call.credentials("OAuth") != nil || call["oauth_signature"] != nil {
            return .user(try state.oauth.user(of: call))
        }
        let header = call.credentials("Discogs")?.split(separator: ",").map { $0.trimmed.cut(at: "=") }
        func field(_ name: String) -> String? { header?.first { $0.before == name }?.after ?? call[name] }
        if let token = field("token") {
            guard state.personalTokens.contains(token) else {
                throw Refusal(401, message: "Invalid consumer token. Please register an app before making requests.")
            }
            return .user(0)
        }
        guard let key = field("key") else { return .anonymous }
        guard key == consumerKey, field("secret") == consumerSecret else {
            throw Refusal(401, message: "Invalid consumer key/secret. Please register an app before making requests.")
        }
        return .app
    }

    private static func refusal(of fault: OAuth1Server.Fault, _ call: Call) -> Refusal {
        guard call.request.url.path.hasSuffix("_token") else { return DiscogsAPI.unauthenticated }
        let reply: Response =
            switch fault {
            case .unknownConsumer: .text("Invalid consumer.", status: 401)
            case .badSignature: .text("Invalid signature.", status: 401)
            case .staleTimestamp: .text("Expired timestamp.", status: 401)
            case .usedNonce: .text("Nonce already used.", status: 401)
            case .badToken: .text("Invalid request token.", status: 401)
            case .badVerifier: .text("Invalid or expired verifier.", status: 400)
            case .malformed, .badCallback: .text("Missing or invalid OAuth parameters.", status: 400)
            }
        return Refusal(reply)
    }
}
