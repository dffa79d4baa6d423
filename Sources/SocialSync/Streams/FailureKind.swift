import SocialSyncSupport

/// Why a request or a list failed, as far as that decides what to do next.
enum FailureKind: Equatable, Sendable {
    /// No request got a reply, as when the machine is offline.
    case offline
    /// The provider is down, behind a block page or garbles its replies. It ends by itself.
    case outage
    /// The provider understood the request, and will not serve it.
    case refusal
    /// The provider finds fault with the request, which a position from an earlier run could explain.
    case badRequest
    /// The descriptor's own rule says that the position has expired.
    case expiredPosition
    /// A setting or secret is missing, so no request was made.
    case misconfiguration

    /// The longest that a stream rests after failing like this in run after run. Nil for no rest: finding out again costs
    /// no request, and a fix should take effect at once.
    var longestBackoff: Duration? {
        switch self {
        // With the five minutes to the next tick of a timer, these come to a quarter of an hour and to an hour.
        case .offline: .minutes(10)
        case .outage: .minutes(55)
        case .refusal, .badRequest, .expiredPosition: .days(1)
        case .misconfiguration: nil
        }
    }
}
