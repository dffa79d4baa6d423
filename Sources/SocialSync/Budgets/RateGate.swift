import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncStore
import SocialSyncSupport

/// Lets a request go only when every budget that it draws on has room, and keeps those budgets in the database.
final class RateGate {
    /// A budget, shared by all the streams that draw on it.
    final class Meter {
        let key: BudgetKey
        /// Nil for a wait or pause that the provider called for.
        let limit: RateLimit?
        let window: (requests: Int, per: Duration)?
        var budget: Budget

        fileprivate init(key: BudgetKey, limit: RateLimit?, shards: Int, start: Instant, state: String?) {
            (self.key, self.limit, budget) = (key, limit, Budget(json: state))
            window = limit.flatMap { limit in
                guard let requests = limit.requests, let per = limit.per else { return nil }
                let shards = limit.scope == .account ? 1 : shards
                return requests >= shards ? (requests / shards, per) : (1, per * shards / requests)
            }
            budget.forget(beyond: start + max(Response.longestCredibleWait, limit?.per ?? .zero))
        }

        func admission(now: Instant) -> Budget.Admission {
            budget.admission(isTold: limit?.remainingHeader != nil, window: window, now: now)
        }
    }

    /// All that one stream's requests must pass.
    struct Lane {
        let limits: [Meter]
        let holds: [Meter]
    }

    /// How many readings each of a lane's limits had when a request went.
    typealias Ticket = [Int]

    private static let (waitName, pauseName) = ("wait", "pause")

    private let store: Store
    private let shards: Int
    private let start: Instant
    private var meters: [BudgetKey: Meter] = [:]

    init(store: Store, shards: Int, start: Instant) { (self.store, self.shards, self.start) = (store, shards, start) }

    func lane(for stream: Stream, of account: Account, app: String) throws -> Lane {
        func meter(_ name: String, _ scope: RateLimit.Sharing, perEndpoint: Bool, limit: RateLimit? = nil) throws
            -> Meter
        {
            let key = BudgetKey(
                provider: account.descriptor.id, host: account.baseURL.origin, scope: scope.rawValue,
                owner: scope == .account ? account.name : scope == .app ? app : "",
                endpoint: perEndpoint ? stream.definition.name : "", name: name)
            let meter =
                try meters[key] ?? Meter(key: key, limit: limit, shards: shards, start: start, state: store.budget(key))
            meters[key] = meter
            return meter
        }
        let limits = account.descriptor.rateLimits
        return Lane(
            limits: try limits.map { try meter($0.name, $0.scope, perEndpoint: $0.isPerEndpoint, limit: $0) },
            holds: try RateLimit.Sharing.allCases.flatMap { scope in
                try [meter(Self.waitName, scope, perEndpoint: false), meter(Self.pauseName, scope, perEndpoint: false)]
            } + limits.prefix(1).filter(\.isPerEndpoint).map { try meter(Self.waitName, $0.scope, perEndpoint: true) })
    }

    func admission(to lane: Lane, now: Instant) -> Budget.Admission {
        (lane.limits + lane.holds).reduce(.now) { $0.and($1.admission(now: now)) }
    }

    /// The reason for a pause that is in force.
    func pause(on lane: Lane, now: Instant) -> String? {
        lane.holds.first { $0.key.name == Self.pauseName && $0.admission(now: now) != .now }?.budget.note
    }

    /// Whether the provider's headers say that one of the lane's budgets is spent.
    func isSpent(_ lane: Lane, now: Instant) -> Bool {
        lane.limits.contains { $0.budget.remaining == 0 && $0.budget.resetAt.map { now < $0 } == true }
    }

    /// Counts a request before it goes, so that a kill cannot make it free.
    func begin(_ lane: Lane, now: Instant) throws -> Ticket {
        for meter in lane.limits { meter.budget.begin() }
        try save(lane.limits, now: now)
        return lane.limits.map(\.budget.readings)
    }

    /// Returns warnings about the reply's headers.
    func end(_ ticket: Ticket, on lane: Lane, sent: Int, response: Response?, now: Instant) throws -> [String] {
        let warnings = zip(lane.limits, ticket).compactMap { meter, readings -> String? in
            let before = meter.budget.remaining
            meter.budget.end(sent: sent, per: meter.window?.per, now: now)
            guard let response, let limit = meter.limit else { return nil }
            return meter.budget.read(response, limit: limit, readingsAtSend: readings, before: before, now: now)
        }
        try save(lane.limits, now: now)
        return warnings
    }

    /// With no `scope`, a wait covers those who share the descriptor's first limit, and a pause the whole app.
    func hold(
        _ lane: Lane, until: Instant, scope: RateLimit.Sharing?, pausedBecause reason: String? = nil, now: Instant
    ) throws {
        let first = lane.limits.first?.limit
        let isPerEndpoint = scope == nil && reason == nil && first?.isPerEndpoint == true
        let scope = scope ?? (reason == nil ? first?.scope ?? .account : .app)
        let name = reason == nil ? Self.waitName : Self.pauseName
        let held = lane.holds.filter {
            $0.key.name == name && $0.key.scope == scope.rawValue && $0.key.endpoint.isEmpty != isPerEndpoint
        }
        for meter in held {
            (meter.budget.remaining, meter.budget.note) = (0, reason)
            meter.budget.resetAt = min(max(until, meter.budget.resetAt ?? until), now + Response.longestCredibleWait)
        }
        try save(held, now: now)
    }

    private func save(_ meters: [Meter], now: Instant) throws {
        guard !meters.isEmpty else { return }
        try store.transaction {
            for meter in meters {
                let budget = meter.budget.settled(per: meter.window?.per, now: now)
                let (remaining, resetAt) = budget.summary(window: meter.window, now: now)
                try store.saveBudget(meter.key, remaining: remaining, resetAt: resetAt, state: budget.json)
            }
        }
    }
}
