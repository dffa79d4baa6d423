import SocialSyncAuth
import SocialSyncDescriptors
import SocialSyncStore
import SocialSyncSupport

/// Which request goes next.
extension Run {
    private var mayStartMore: Bool {
        !engine.isStopping && clock.now < deadline && options.maxRequests.map { requests < $0 } ?? true
    }

    /// Starts whatever can start, in turn.
    func dispatch() throws {
        (wakeAt, hasChanged) = (nil, false)
        var index = 0
        while index < queue.count, jobs < http.concurrency, mayStartMore {
            let task = queue[index]
            if task.ending == nil, try isReady(task), try isAdmitted(task) { try send(task) }
            if task.ending != nil || task.isInFlight { queue.remove(at: index) } else { index += 1 }
        }
        if !mayStartMore { wakeAt = nil }
    }

    /// Whether its account is open, and the streams that it depends on have had their turn.
    private func isReady(_ task: StreamTask) throws -> Bool {
        if task.visits != nil { return true }
        let session = task.session
        guard let auth = session.auth else {
            if !session.isOpening { try open(session) }
            return false
        }
        if let identity = session.identityTask, identity !== task,
            session.awaitsIdentityCheck || task.stream.definition.needsIdentity
        {
            guard let ending = identity.ending else { return false }
            if session.isBlocked(task.stream) {
                try end(task, ending.inherited(from: identity))
                return false
            }
        }
        if task.awaitsAncestor { return false }
        task.lane = try gate.lane(for: task.stream, of: task.account, app: auth.appKey)
        try task.prepare(store: store, options: options, start: start)
        if task.visit == nil { try finish(task) }
        return task.ending == nil
    }

    private func isAdmitted(_ task: StreamTask) throws -> Bool {
        guard let lane = task.lane else { return false }
        let now = clock.now
        var admission = gate.admission(to: lane, now: now)
        if let notBefore = task.tries.notBefore, now < notBefore { admission = admission.and(.at(notBefore)) }
        switch admission {
        case .now: return jobsByHost[task.account.baseURL.origin, default: 0] < task.account.descriptor.concurrency
        case .afterReply: return false
        case .at where task.holdsUnwrittenPage: return false
        case .at(let time):
            if let cause = gate.pause(on: lane, now: now) {
                try end(task, .paused(cause, until: time))
            } else if time - now <= options.maxWait, time < deadline {
                wakeAt = min(wakeAt ?? time, time)
                if time - now >= .seconds(30) { task.visit?.walk.age() }
                if task.report.waitingUntil != time {
                    task.report.waitingUntil = time
                    engine.observer(.progress(task.report))
                }
            } else if time == task.tries.notBefore, let cause = task.tries.cause {
                try end(task, .failed(cause, retry: .backingOff(upTo: Self.longestOutageBackoff)))
            } else {
                try end(task, .waiting(until: time, cause: task.tries.cause ?? "the rate limit is spent"))
            }
            return false
        }
    }

    private func send(_ task: StreamTask) throws {
        guard let auth = task.session.auth, let lane = task.lane,
            let session = sessionIndexes[task.account.name],
            let index = task.session.tasks.firstIndex(where: { $0 === task })
        else { return }
        let request: PageRequest
        do {
            request = try task.request()
        } catch {
            guard !task.holdsUnwrittenPage else { return }
            hasChanged = true
            return try abandonList(of: task, cause: error.description, limit: .zero)
        }
        let now = clock.now
        task.ticket = try gate.begin(lane, now: now)
        (turn, requests) = (turn + 1, requests + 1)
        task.row.turn = turn
        task.report.waitingUntil = nil
        jobsByHost[task.account.baseURL.origin, default: 0] += 1
        let fetcher = Fetcher(transport: engine.environment.transport, clock: clock, auth: auth)
        let (timeout, mayRecover) = (min(http.timeout, deadline - now), task.tries.recoveries < Self.recoveryLimit)
        try launch {
            .fetched(session: session, task: index, fetcher.attempt(request, timeout: timeout, mayRecover: mayRecover))
        }
    }

    /// Secrets may come from slow commands, so they too are looked up by a worker.
    private func open(_ session: AccountSession) throws {
        guard let index = sessionIndexes[session.account.name] else { return }
        session.isOpening = true
        let (account, environment) = (session.account, engine.authEnvironment(credentials, deadline: deadline))
        try launch {
            .opened(
                session: index,
                Result { () throws(AuthError) in try AccountAuth(account: account, environment: environment) })
        }
    }

    func opened(_ session: AccountSession, _ result: Result<AccountAuth, AuthError>) throws {
        switch result {
        case .failure(.needsLogin(let cause)): try end(session, .needsLogin(cause))
        case .failure(.misconfigured(let cause)), .failure(.unavailable(let cause, _)):
            try end(session, isOutOfTime ? .stopped : .failed(cause, retry: .nextRun))
        case .success(let auth):
            session.auth = auth
            if session.row.app != auth.appKey {
                session.row.app = auth.appKey
                try store.save(session.row, name: session.account.name)
            }
            guard let identity = session.account.identity else { return }
            session.awaitsIdentityCheck = session.row.remoteID != nil && !auth.isIdentityConfirmed
            if session.identityTask == nil, session.tasks.contains(where: { session.isBlocked($0.stream) }) {
                add(
                    StreamTask(
                        identity, in: session, row: plan.rows[session.account.name]?[identity.name], reason: .due))
            }
        }
    }
}

extension StreamRow.Ending {
    static func paused(_ cause: String, until time: Instant) -> Self { .failed("paused: \(cause)", retry: .at(time)) }

    /// How a stream ends when the identity or parent that it needs ended like this.
    func inherited(from needed: StreamTask) -> Self {
        guard case .failed(let cause, _) = self else { return self == .done ? .stopped : self }
        return .failed(cause, retry: needed.row.notBefore.map(StreamRow.Retry.at) ?? .nextRun)
    }
}
