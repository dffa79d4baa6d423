import SocialSyncConfiguration
import SocialSyncStore
import SocialSyncSupport

/// One list, and this run's walk over it.
struct ListSync {
    let key: ListKey
    var walk: Walk
}

/// The lists of one stream that wait for their turn in this run, and how the earlier ones fared.
struct ListQueue {
    private var waiting: ArraySlice<ListSync> = []
    /// A list that failed holds up no other, but the stream ends with the first such failure.
    private(set) var failure: (cause: String, kind: FailureKind)?
    /// Some list is up to date, by this run's work or an earlier one's.
    private(set) var hasHealthyList = false
    private var outagesInARow = 0

    /// Reads the stream's lists, and keeps those that are due. The one that has waited longest goes first.
    init(of sync: StreamSync, in store: Store, run: RunContext) throws {
        let stream = sync.stream
        var due: [ListSync] = []
        for stored in try store.lists(account: sync.account.name, stream: stream.name, parentStream: stream.parent) {
            guard let state = try Self.state(of: stored, in: store, mayStartAfresh: run.options.full) else {
                let advice = "Run '\(Product.name) sync \(sync.name) --full' to walk the list again"
                noteFailure(
                    of: stored.key, cause: "its stored place in the list cannot be read. \(advice)", .misconfiguration)
                continue
            }
            let walk = Walk(
                stream, fingerprint: sync.fingerprint, state: state, parentVersion: stored.parentVersion,
                start: run.start, isForcedFull: run.options.full)
            func isIntervalOver(since polledAt: Instant) -> Bool {
                if run.options.force { return true }
                return sync.reason != .followsParent && stream.every?.hasPassed(since: polledAt, at: run.start) == true
            }
            if stream.parent == nil || run.options.full || walk.isDue(isIntervalOver: isIntervalOver) {
                due.append(ListSync(key: stored.key, walk: walk))
            } else {
                hasHealthyList = true
            }
        }
        waiting = due.sorted { $0.walk.lastAttemptAt < $1.walk.lastAttemptAt }[...]
    }

    /// Nil if it is damaged.
    private static func state(of stored: StoredList, in store: Store, mayStartAfresh: Bool) throws -> WalkState? {
        guard let json = stored.walkState else { return WalkState() }
        if let state = try? WalkState(json: json) { return state }
        guard mayStartAfresh else { return nil }
        let generations = try store.generations(of: stored.key)
        return WalkState(generation: max(generations.last, generations.first - 1), firstGeneration: generations.first)
    }

    mutating func next() -> ListSync? { waiting.popFirst() }

    mutating func noteSuccess() {
        hasHealthyList = true
        outagesInARow = 0
    }

    mutating func noteFailure(of list: ListKey, cause: String, _ kind: FailureKind) {
        let place = list.parent.map { "in \($0.stream) \($0.remoteID.printable): " } ?? ""
        failure = failure ?? (place + cause, kind)
        outagesInARow = kind == .outage ? outagesInARow + 1 : 0
        if outagesInARow >= RetryPolicy.outagesBeforeGivingUp { waiting = [] }
    }
}
