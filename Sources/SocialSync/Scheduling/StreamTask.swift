import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncStore
import SocialSyncSupport

/// One stream during a run: the lists that it has yet to walk, and how it is faring.
final class StreamTask {
    /// One list, and the walk over it.
    struct Visit {
        var list: WalkedList
        var walk: Walk
        let parentVersion: String?
    }

    unowned let session: AccountSession
    let stream: Stream
    let asked: Asked
    let reason: Plan.Reason
    /// The error that the user was last told of. It is kept here because the first page stored clears it from `row`.
    let lastTold: (error: String?, time: Instant?)
    var row: StreamRow
    var report: StreamReport
    var ending: StreamRow.Ending?

    /// Nil until it may start. The list in hand is the last.
    var visits: [Visit]?
    var lane: RateGate.Lane?
    var ticket: RateGate.Ticket?
    var tries = Tries()
    /// Those already told, so that a long walk does not repeat one for each page.
    var warnings: Set<String> = []
    /// A list that failed holds up no other, but the stream ends with its failure.
    var listFailure: (cause: String, limit: Duration)?
    var listFailuresInARow = 0
    var hasHealthyLists = false
    /// It may send its next request, but must not end or move to another list.
    var holdsUnwrittenPage = false

    /// What has gone wrong with the page in hand.
    struct Tries {
        var retries = 0
        var waits = 0
        var recoveries = 0
        var notBefore: Instant?
        var cause: String?
    }

    init(_ stream: Stream, in session: AccountSession, row: StreamRow?, reason: Plan.Reason) {
        (self.stream, self.session, self.reason) = (stream, session, reason)
        asked = Asked(stream, of: session.account)
        self.row = row ?? StreamRow()
        if asked.differs(from: Asked(text: self.row.asked)) { self.row = StreamRow() }
        self.row.asked = asked.text
        lastTold = (self.row.lastError, self.row.reportedAt)
        report = StreamReport(account: session.account.name, stream: stream.name, row: self.row)
    }

    var account: Account { session.account }
    var isInFlight: Bool { ticket != nil }
    var parentTask: StreamTask? { stream.parent.flatMap { name in session.tasks.first { $0.stream.name == name } } }

    /// Any ancestor may yet remove the list that this stream would walk, even if those between take no part in the run.
    var awaitsAncestor: Bool {
        let ancestors = sequence(first: stream) { [account] child in account.streams.first { $0.name == child.parent } }
        return ancestors.dropFirst().contains { ancestor in
            session.tasks.contains { $0.stream.name == ancestor.name && $0.ending == nil }
        }
    }

    /// Finds the lists that are due, and puts the one that has waited longest in hand.
    func prepare(store: Store, options: SyncOptions, start: Instant) throws {
        let stored = try store.walks(account: account.name, stream: stream.name)
        let parents = try stream.parent.map { try store.parents(account: account.name, stream: $0) } ?? [("", nil)]
        var due: [Visit] = []
        for (remoteID, version) in parents {
            var list = WalkedList(
                account: account.name, stream: stream.name, role: stream.definition.role, network: account.network,
                parent: stream.parent.map { ($0, remoteID) })
            list.id = stored[remoteID]?.id
            let walk = Walk(
                stream, asked: asked, state: WalkState(json: stored[remoteID]?.state), start: start,
                isFull: options.full)
            if stream.parent == nil || isDue(child: walk, version: version, options: options, start: start) {
                due.append(Visit(list: list, walk: walk, parentVersion: version))
            } else {
                hasHealthyLists = true
            }
        }
        visits = due.sorted { $0.walk.state.lastTurn < $1.walk.state.lastTurn }.reversed()
    }

    private func isDue(child walk: Walk, version: String?, options: SyncOptions, start: Instant) -> Bool {
        guard !options.full, let polledAt = walk.state.polledAt, walk.openGaps == 0 else { return true }
        if version != walk.state.parentVersion { return true }
        if version != nil, !walk.state.hasMisses { return false }
        return options.force
            || (reason != .followsParent && stream.every?.hasPassed(since: polledAt, at: start) == true)
    }

    /// The list in hand.
    var visit: Visit? {
        get { visits?.last }
        set {
            _ = visits?.popLast()
            if let newValue { visits?.append(newValue) }
        }
    }

    func request() throws(Failure) -> PageRequest {
        try PageRequest(
            stream, of: account, names: session.names(for: stream, parent: visit?.list.parent?.remoteID),
            ask: visit?.walk.next ?? Walk.Ask())
    }

    /// Stores a page with the place to resume from, in one transaction.
    func commit(_ page: Page, progress: Walk.Progress?, store: Store, start: Instant, now: Instant) throws {
        guard var visit else { return }
        let time = now.description
        func saveWalk() throws {
            let state = visit.walk.state
            try store.saveWalk(
                of: &visit.list, state: state.json, openGaps: visit.walk.openGaps, firstPass: state.firstPass)
        }
        try store.transaction {
            if visit.list.id == nil { try saveWalk() }
            let pass = progress?.pass ?? visit.walk.state.pass
            report.added += try store.save(
                page.rows.compactMap(\.entry), in: visit.list, pass: pass,
                tracksPasses: stream.definition.since == nil || visit.walk.state.firstPass > 1, now: time)
            for row in page.rows {
                guard let reject = row.reject else { continue }
                try store.save(reject, in: visit.list, now: time)
                if let key = row.key { try store.noteSeen(key, in: visit.list, pass: pass) }
                report.rejected += 1
            }
            if progress?.isComplete == true {
                let (removed, unconfirmed) = try store.settleMisses(in: visit.list, pass: pass, now: time)
                report.removed += removed
                visit.walk.state.hasMisses = unconfirmed > 0
            }
            if progress?.isTop == true {
                (visit.walk.state.polledAt, visit.walk.state.parentVersion) = (nil, visit.parentVersion)
            }
            if progress != nil, progress?.fault == nil, visit.walk.next == nil {
                (visit.walk.state.polledAt, visit.walk.state.failedAt) = (start, nil)
            }
            try saveWalk()
            // Should the run be killed, the next takes this stream up again whatever its interval.
            if row.state != .partial || report.records == 0 {
                row.end(.stopped, stream: stream, start: start, now: now, jitter: 0)
                try store.save(row, account: account.name, stream: stream.name)
            }
        }
        report.records += page.rows.count
        report.fraction = stream.parent == nil ? visit.walk.fraction : nil
        self.visit = visit
    }
}
