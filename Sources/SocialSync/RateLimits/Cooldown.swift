import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport

/// A stretch of time for which a provider has said to stay away.
struct Cooldown: Equatable, StoredState {
    /// The raw value is its name in the table `rate_limits`.
    enum Kind: String, CaseIterable {
        /// Throttling, which passes by itself and leaves streams waiting.
        case wait
        /// Spent credit or a suspended key, which a person should hear of, and so fails the streams.
        case pause
    }

    /// A reply's call for a cooldown.
    struct Demand: Equatable {
        let kind: Kind
        let until: Instant
        /// Nil for the kind's usual scope.
        var scope: RateLimit.Sharing?
        /// For a pause, the cause.
        var note: String?
    }

    private enum CodingKeys: String, CodingKey {
        case note
        case until = "reset_at"
    }

    private(set) var until: Instant?
    private(set) var note: String?

    func admission(now: Instant) -> Admission {
        guard let until, now < until else { return .now }
        return .at(until)
    }

    /// A cooldown is never shortened, since the replies that call for it may come in any order.
    mutating func obey(_ demand: Demand, now: Instant) {
        until = min(max(demand.until, until ?? demand.until), now + Response.longestCredibleWait)
        note = demand.note
    }

    /// Drops an end that can only have been stored while the clock was far ahead.
    mutating func check(against now: Instant) {
        if let until, until > now + Response.longestCredibleWait { self = Cooldown() }
    }
}
