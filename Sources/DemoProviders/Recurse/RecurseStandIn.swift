import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import Synchronization

/// The Recurse Center's API, and its Doorkeeper login. It has no rate limit.
package final class RecurseStandIn: StandIn {
    package static let clientID = "rcClient4Hq8Zt2Lm6Vx0Bn3"
    package static let clientSecret = "rcSecret9Wd5Kp1Yc7Rf3Js8"
    package static let personalToken = "rcPersonal6Tg2Nv8Xe4Qa1M"
    /// With `refreshToken`, an OAuth 2 login of the first user, made when the stand-in is.
    package static let accessToken = "rcAccess3Ub7Dz1Fk5Hw9Pc2"
    package static let refreshToken = "rcRefresh8Lo4Sy0Gm6Ej2Vt"

    struct State {
        var oauth: OAuth2Server
        var directory: RecurseDirectory
        var personalTokens = [RecurseStandIn.personalToken]
    }

    private static let notFound = Refusal(404, message: "not_found")

    package let clock: any WallClock
    let state: Mutex<State>

    package init(clock: any WallClock) {
        let rules = OAuth2Server.Rules(
            clientID: Self.clientID, clientSecret: Self.clientSecret, acceptsSecretInBody: true,
            requiresPKCEAndState: false, allowsOutOfBand: true, scopes: ["public"], defaultScope: "public",
            codeLifetime: .minutes(10), clientError: "invalid_client", grantError: "invalid_grant", tokenType: "Bearer",
            sendsCreationTime: true)
        let oauth = OAuth2Server(rules, accessToken: Self.accessToken, refreshToken: Self.refreshToken, now: clock.now)
        self.clock = clock
        state = Mutex(State(oauth: oauth, directory: RecurseDirectory(now: clock.now)))
    }

    package func answer(_ call: Call) throws -> Response {
        try state.withLock { state in
            switch call.route {
            case "GET /oauth/authorize": state.oauth.authorize(call)
            case "POST /oauth/token": try state.oauth.issueToken(call)
            case "POST /oauth/revoke": try state.oauth.revoke(call)
            default: .json(try Self.read(call, as: Self.user(of: call, state), from: state.directory))
            }
        }
    }

    private static func user(of call: Call, _ state: State) throws -> Int {
        let unauthorized = Refusal(401, message: "unauthorized")
        guard let token = call.credentials("Bearer") ?? call["access_token"] else { throw unauthorized }
        if state.personalTokens.contains(token) { return 0 }
        switch state.oauth.access(with: token, now: call.now) {
        case .granted(let grant): return grant.user
        case .expired: throw unauthorized
        // The service is reported to answer a revoked token this way, which a client must not take for "no rows".
        case .unknown: throw notFound
        }
    }

    private static func read(_ call: Call, as user: Int, from directory: RecurseDirectory) throws -> JSONValue {
        switch call.route {
        case "GET /api/v1/profiles": return try profiles(call, as: user, in: directory)
        case "GET /api/v1/batches": return .array(directory.batches.map(\.json))
        case "GET /api/v1/hub_visits": return try visits(call, in: directory)
        default:
            guard call.request.method == "GET", let id = call.match("/api/v1/profiles/*"),
                let member = directory.members.first(where: {
                    id == "me" ? $0.person.index == user : String($0.id) == id
                })
            else { throw notFound }
            return member.json(now: call.now)
        }
    }

    private static func profiles(_ call: Call, as user: Int, in directory: RecurseDirectory) throws -> JSONValue {
        var members = directory.members
        switch call["scope"] {
        case nil: break
        case "current": members.removeAll { !$0.isPresent(at: call.now) }
        case "overlap":
            let own = members.first { $0.person.index == user }?.batch?.days
            members.removeAll { member in own.map { member.batch?.days.overlaps($0) == false } ?? false }
        default: throw invalid("scope")
        }
        if let role = call["role"] { members.removeAll { ($0.batch == nil ? "faculty" : "recurser") != role } }
        if let batch = try call.number("batch_id", or: invalid) { members.removeAll { $0.batch?.id != batch } }
        if let query = call["query"]?.lowercased().nonEmpty {
            members.removeAll { !$0.person.name.lowercased().contains(query) }
        }
        let limit = call.pageSize(asked: min(try call.number("limit", or: invalid) ?? 20, 50))
        let page = members.dropFirst(try call.number("offset", in: 0...Int.max, or: invalid) ?? 0).prefix(limit)
        return .array(page.map { $0.json(now: call.now).adding(["results_count": JSONValue(members.count)]) })
    }

    private static func visits(_ call: Call, in directory: RecurseDirectory) throws -> JSONValue {
        func day(_ name: String) throws -> String? {
            guard let text = call[name] else { return nil }
            guard Instant(parsing: text + "T00:00:00Z")?.day == text else { throw invalid(name) }
            return text
        }
        let first = try day("date") ?? day("start_date")
        let last = try day("date") ?? day("end_date")
        var visits = directory.visits
        if let first { visits.removeAll { $0.day < first } }
        if let last { visits.removeAll { $0.day > last } }
        if let id = try call.number("person_id", or: invalid) { visits.removeAll { $0.person.recurseID != id } }
        let size = call.pageSize(asked: try call.number("per_page", in: 1...200, or: invalid) ?? 50)
        return .array(visits.page(try call.number("page", or: invalid) ?? 1, size: size).map(\.json))
    }

    private static func invalid(_ name: String) -> Refusal { Refusal(400, message: "\(name) is invalid") }
}
