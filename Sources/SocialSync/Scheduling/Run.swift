import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncStore
import SocialSyncSupport
import Synchronization

/// One pass over what is due. One thread decides and writes; workers look up secrets, fetch and map.
final class Run {
    enum Outcome: Sendable {
        case opened(session: Int, Result<AccountAuth, AuthError>)
        case fetched(session: Int, task: Int, Attempt)
    }

    private final class Inbox: Sendable {
        let outcomes = Mutex<[Outcome]>([])
    }

    let engine: Engine
    let store: Store
    let options: SyncOptions
    let start: Instant
    let gate: RateGate
    let plan: Plan
    let credentials: CredentialFile
    private(set) var sessions: [AccountSession] = []
    private(set) var sessionIndexes: [String: Int] = [:]

    /// Streams that are not in flight, least recently served first.
    var queue: [StreamTask] = []
    var requests = 0
    private(set) var jobs = 0
    var jobsByHost: [String: Int] = [:]
    var turn: Int
    /// When the soonest wait that is being slept through ends.
    var wakeAt: Instant?
    var hasChanged = false
    private let inbox = Inbox()

    var clock: any WallClock { engine.environment.clock }
    var http: Config.HTTPSettings { engine.config.http }
    var deadline: Instant { start + options.maxTime }
    /// What fails now was cut short by the run's own bound. Timers count whole milliseconds, and may be a little early.
    var isOutOfTime: Bool { clock.now >= deadline - .milliseconds(2) }

    init(engine: Engine, store: Store, plan: Plan, options: SyncOptions, start: Instant) {
        (self.engine, self.store, self.plan, self.options, self.start) = (engine, store, plan, options, start)
        gate = RateGate(store: store, shards: engine.config.shardCount, start: start)
        credentials = CredentialFile(path: engine.config.credentials)
        turn = plan.rows.values.flatMap(\.values).map(\.turn).max() ?? 0
    }

    func perform() throws {
        try enlist()
        // A worker may hold a token that is not on disk yet, so even a failed run hears them all out.
        defer {
            wakeAt = nil
            while jobs > 0 { jobs -= nextOutcomes().count }
        }
        while true {
            repeat { try dispatch() } while hasChanged
            if jobs == 0, wakeAt == nil { break }
            try store.indexIfBatchIsFull()
            let outcomes = nextOutcomes()
            jobs -= outcomes.count
            for outcome in outcomes { try handle(outcome) }
        }
        for task in queue
        where task.ending == nil && (task.report.requests > 0 || plan.rows[task.account.name]?[task.stream.name] == nil)
        {
            try end(task, .stopped)
        }
    }

    private func enlist() throws {
        for item in plan.items {
            guard let reason = item.reason else { continue }
            if sessions.last?.account.name != item.account.name {
                sessionIndexes[item.account.name] = sessions.count
                sessions.append(try AccountSession(item.account, store: store))
            }
            if let session = sessions.last { add(StreamTask(item.stream, in: session, row: item.row, reason: reason)) }
        }
        try store.transaction {
            for session in sessions { try store.save(session.row, name: session.account.name) }
        }
        queue.sort { $0.row.turn < $1.row.turn }
    }

    func add(_ task: StreamTask) {
        task.session.tasks.append(task)
        queue.append(task)
        engine.observer(.progress(task.report))
    }

    private func nextOutcomes() -> [Outcome] {
        if inbox.outcomes.withLock({ $0.isEmpty }) { engine.environment.workers.wait(until: wakeAt) }
        return inbox.outcomes.withLock { outcomes in
            defer { outcomes = [] }
            return outcomes
        }
    }

    func launch(_ job: @escaping @Sendable () -> Outcome) throws {
        try engine.environment.workers.start { [inbox] in
            let outcome = job()
            inbox.outcomes.withLock { $0.append(outcome) }
        }
        jobs += 1
    }

    private func handle(_ outcome: Outcome) throws {
        switch outcome {
        case .opened(let index, let result): try opened(sessions[index], result)
        case .fetched(let index, let taskIndex, let attempt):
            let task = sessions[index].tasks[taskIndex]
            jobsByHost[task.account.baseURL.origin, default: 1] -= 1
            try receive(attempt, for: task)
        }
    }

    /// Records how a stream's turn ended.
    func end(_ task: StreamTask, _ ending: StreamRow.Ending) throws {
        (task.ending, hasChanged) = (ending, true)
        task.row.end(
            ending, stream: task.stream, start: start, now: clock.now, jitter: engine.environment.randomness.fraction())
        task.row.reportedAt = task.row.lastError == task.lastTold.error ? task.lastTold.time : nil
        try store.save(task.row, account: task.account.name, stream: task.stream.name)
        task.report.update(from: task.row)
        task.report.isFinished = true
        engine.observer(.progress(task.report))
    }

    /// Ends every stream of the account that is not in flight.
    func end(_ session: AccountSession, _ ending: StreamRow.Ending) throws {
        for task in session.tasks where task.ending == nil && !task.isInFlight { try end(task, ending) }
    }
}
