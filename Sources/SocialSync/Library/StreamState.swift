import SocialSyncStore
import SocialSyncSupport

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// Where a stream stands. The raw values are those of `status --json`.
public enum StreamState: String, CaseIterable, Sendable {
    /// It was up to date when its last turn ended.
    case ok
    /// It has more to fetch, and the next sync goes on.
    case partial
    /// A rate limit holds it back.
    case waiting
    /// It is tried again after a back-off.
    case failed
    /// The provider has refused the account's credentials, or there are none.
    case needsLogin = "needs_login"
    /// No sync has taken it up. Only a status has this state; a sync reports such a stream as `partial`.
    case neverRun = "never_run"

    init(_ stored: StreamRow.State) {
        switch stored {
        case .ok: self = .ok
        case .partial: self = .partial
        case .waiting: self = .waiting
        case .failed: self = .failed
        case .needsLogin: self = .needsLogin
        }
    }
}

extension Instant {
    var date: Date { Date(timeIntervalSince1970: Double(milliseconds) / 1000) }
}
