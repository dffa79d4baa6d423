import SocialSyncSupport
import SocialSyncTestSupport

@testable import SocialSyncDemoProviders

typealias ControlledRecurse = Controlled<RecurseStandIn>

extension ControlledRecurse {
    convenience init(clock: any WallClock) { self.init(RecurseStandIn(clock: clock)) }

    /// As if every user had withdrawn the app's access. A new login works.
    func revokeTokens() {
        provider.state.withLock { state in
            state.oauth.sessions = []
            state.personalTokens = []
        }
    }

    var profileIDs: [String] { directory.members.map { String($0.id) } }
    var batchCount: Int { directory.batches.count }
    var visitCount: Int { directory.visits.count }

    func removeProfile(id: String) {
        provider.state.withLock { $0.directory.members.removeAll { String($0.id) == id } }
    }

    /// The first user comes to the hub now.
    func addVisit(notes: String) {
        let visit = RecurseDirectory.Visit(person: Person(index: 0), time: clock.now, notes: notes)
        provider.state.withLock { state in
            state.directory.visits.removeAll { $0.person.index == 0 && $0.day == visit.day }
            state.directory.visits.insert(visit, at: 0)
        }
    }

    private var directory: RecurseDirectory { provider.state.withLock { $0.directory } }
}
