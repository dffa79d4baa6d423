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
        case began = "at"
    }

    private(set) var until: Instant?
    private(set) var note: String?
    private var began: Instant?

    func admission(now: Instant) -> Admission {
        guard let until, now < until else { return .now }
        return .at(until)
    }

    /// A cooldown is never shortened, since the replies that call for it may come in any order.
    mutating func obey(_ demand: Demand, now: Instant) {
        check(against: now)
        began = now
        until = min(max(demand.until, until ?? demand.until), now + Response.longestCredibleWait)
        note = demand.note
    }

    /// If the clock has been set back since it began, it begins again now, with the length that it had.
    mutating func check(against now: Instant) {
        guard let end = until else { return }
        if let start = began, start > now {
            until = now + (end - start)
            began = now
        } else if end > now + Response.longestCredibleWait {
            // It does not tell when it began, but no cooldown is that long.
            self = Cooldown()
        }
    }
}
