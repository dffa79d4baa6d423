import SocialSyncSupport
import SocialSyncTestSupport

@testable import SocialSyncDemoProviders

extension DiscogsStandIn {
    /// Of one release in the collection.
    static let barcode = DiscogsRelease(index: 0).barcode
}

typealias ControlledDiscogs = Controlled<DiscogsStandIn>

/// Lists and changes are the first user's.
extension ControlledDiscogs {
    convenience init(clock: any WallClock) { self.init(DiscogsStandIn(clock: clock)) }

    /// As if another program at this address had just used up the rest of the minute's allowance.
    func setRemainingRequests(_ count: Int) {
        let calls = Array(repeating: clock.now, count: DiscogsStandIn.callsPerMinute - count)
        provider.state.withLock { $0.recentCalls = calls }
    }

    /// The instance ids of the collection, latest first.
    var copyIDs: [String] { library.copies.map { String($0.id) } }
    var wantIDs: [String] { library.wants.map { String($0.release.id) } }

    /// Adds a copy of a release that the collection lacks.
    func addCopy() {
        let serial = (library.copies.map(\.serial).max() ?? 0) + 1
        let copy = DiscogsLibrary.Holding(
            release: DiscogsRelease(index: serial + 100), added: clock.now, serial: serial)
        provider.state.withLock { $0.library.copies.insert(copy, at: 0) }
    }

    func removeCopy(id: String) { provider.state.withLock { $0.library.copies.removeAll { String($0.id) == id } } }

    private var library: DiscogsLibrary { provider.state.withLock { $0.library } }
}
