import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncStore
import SocialSyncSupport

/// What a run does with the outcome of each attempt.
extension Run {
    /// Once for a skewed clock or a token that another stream has just replaced, and once for a refresh.
    static let recoveryLimit = 2
    /// An outage ends by itself, so it is looked at again sooner than a refusal.
    static let longestOutageBackoff = Duration.hours(1)
    private static let longestRefusalBackoff = Duration.days(1)
    private static let longestRetryDelay = Duration.minutes(5)
    private static let waitLimit = 5
    /// After this many failed runs, any failure at a stored position is put down to that position.
    private static let failuresBeforeRestart = 3

    func receive(_ attempt: Attempt, for task: StreamTask) throws {
        // A page is committed while the next is in flight. All that any other reply tells is stored as one, so that a
        // kill cannot keep its count of the budget and lose its call to wait.
        if case .page = attempt.verdict { return try act(on: attempt, for: task) }
        try store.transaction { try act(on: attempt, for: task) }
    }

    private func act(on attempt: Attempt, for task: StreamTask) throws {
        guard let lane = task.lane, let ticket = task.ticket.take() else { return }
        let now = clock.now
        requests += attempt.sent - 1
        task.report.requests += attempt.sent
        engine.observer(.request(task.report.name, attempt.summary))
        for warning in try gate.end(ticket, on: lane, sent: attempt.sent, response: attempt.response, now: now)
        where task.warnings.insert(warning).inserted {
            engine.observer(.warning(task.report.name, task.session.auth?.redact(warning).printable ?? ""))
        }
        queue.append(task)
        switch attempt.verdict {
        case .page(let page, let validator, let fault):
            task.tries = StreamTask.Tries()
            if task.stream.definition.type == .identity {
                try accept(identity: page, for: task)
            } else {
                try accept(page, validator: validator, linkFault: fault, for: task)
            }
        case .unchanged, .skip:
            let progress = task.visit?.walk.skipHead()
            try commit(.empty, progress: progress, for: task)
            try nextList(of: task)
        case .resend: task.tries.recoveries += 1
        case .retry(let cause, let delay): try retry(task, cause: cause, after: delay, wasSent: attempt.sent > 0)
        case .wait(let cause, let rule):
            try wait(task, cause: cause, rule: rule, told: attempt.response?.retryDelay(now: now))
        case .pause(let cause, let rule):
            let until = now + (rule.duration ?? .hours(1))
            try gate.hold(lane, until: until, scope: rule.scope, pausedBecause: cause, now: now)
            try end(task, .paused(cause, until: until))
        case .restart(let cause): try fail(task, cause: cause, mayRestart: true)
        case .fail(let cause, let mayBeExpiry):
            try fail(task, cause: cause, mayRestart: mayBeExpiry && task.visit?.walk.isResuming == true)
        case .refused(let cause), .needsLogin(let cause): try end(task.session, .needsLogin(cause))
        case .accountFailed where isOutOfTime: try end(task, .stopped)
        case .accountFailed(let cause):
            try end(task.session, .failed(cause, retry: .backingOff(upTo: Self.longestOutageBackoff)))
        }
        if task.ending == nil { engine.observer(.progress(task.report)) }
    }

    private func accept(_ page: Page, validator: Validator?, linkFault: String?, for task: StreamTask) throws {
        guard var visit = task.visit else { return }
        if let reason = page.wholeRejection {
            try commit(page, progress: nil, for: task)
            return try fail(
                task, cause: "every record of a page was rejected (\(reason)). See the table 'rejects'",
                mayRestart: false)
        }
        let passes = try store.passes(of: visit.walk.keysThatMatter(in: page), in: visit.list)
        let progress = visit.walk.accept(page, passes: passes, validator: validator, now: clock.now)
        // Endless empty pages below the stored position must not hide the top of the list for good.
        if progress.fault != nil, task.row.failures >= Self.failuresBeforeRestart, visit.walk.gapStandsInForHead {
            _ = visit.walk.restart()
        }
        task.visit = visit
        let goesOn = progress.fault == nil && visit.walk.next != nil
        // The next page is fetched while this one is written, so a kill costs two pages. A walk that steps back a page
        // when it resumes has spent one of the two already.
        if goesOn, !task.stream.definition.paging.isBlindToShifts {
            task.holdsUnwrittenPage = true
            defer { task.holdsUnwrittenPage = false }
            try dispatch()
        }
        try commit(page, progress: progress, for: task)
        if let fault = progress.fault {
            try abandonList(of: task, cause: linkFault ?? fault, limit: Self.longestRefusalBackoff)
        } else if !goesOn {
            try nextList(of: task)
        }
    }

    private func commit(_ page: Page, progress: Walk.Progress?, for task: StreamTask) throws {
        if task.stream.definition.type != .identity {
            try task.commit(page, progress: progress, store: store, start: start, now: clock.now)
        }
    }

    private func accept(identity page: Page, for task: StreamTask) throws {
        let session = task.session
        guard let person = page.rows.first?.entry?.record else {
            return try fail(task, cause: "the reply names nobody", mayRestart: false)
        }
        task.report.records += 1
        guard task === session.identityTask else {
            _ = try store.transaction {
                try store.save(person, network: task.account.network, now: clock.now.description)
            }
            return try nextList(of: task)
        }
        if let objection = session.objection(to: person) {
            session.auth?.requireLogin(because: objection)
            session.awaitsIdentityCheck = true
            return try end(session, .needsLogin(objection))
        }
        try store.transaction { try session.adopt(person, store: store, now: clock.now) }
        if session.auth?.isIdentityConfirmed == false { session.auth?.confirmIdentity() }
        session.awaitsIdentityCheck = false
        try nextList(of: task)
    }

    private func retry(_ task: StreamTask, cause: String, after told: Duration?, wasSent: Bool) throws {
        let now = clock.now
        if isOutOfTime, task.tries.cause == nil { return try end(task, .stopped) }
        if let told, let lane = task.lane {
            try gate.hold(lane, until: now + told, scope: wasSent ? nil : .account, now: now)
        }
        guard task.tries.retries < http.retries else {
            return try fail(task, cause: cause, mayRestart: false, limit: Self.longestOutageBackoff)
        }
        task.tries.notBefore = told == nil ? now + backoff(attempt: task.tries.retries) : nil
        task.tries.retries += 1
        task.tries.cause = cause
    }

    private func wait(_ task: StreamTask, cause: String, rule: ErrorRule?, told: Duration?) throws {
        guard let lane = task.lane else { return }
        let (now, waits) = (clock.now, task.tries.waits)
        task.tries.waits += 1
        task.tries.cause = nil
        var delay = told
        if told == nil, !gate.isSpent(lane, now: now) {
            delay = rule?.duration.map { $0.doubled(times: waits, upTo: max($0, .hours(1))) } ?? backoff(attempt: waits)
        }
        // A provider that keeps refusing after each wait is left alone for longer than any run would sleep.
        if waits >= Self.waitLimit { delay = max(delay ?? .zero, .minutes(15)) }
        if let delay { try gate.hold(lane, until: now + delay, scope: rule?.scope, now: now) }
        if waits >= Self.waitLimit, let delay { try end(task, .waiting(until: now + delay, cause: cause)) }
    }

    /// Between half and all of an interval that doubles with each attempt.
    private func backoff(attempt: Int) -> Duration {
        http.backoff.doubled(times: attempt, upTo: max(http.backoff, Self.longestRetryDelay))
            * (0.5 + engine.environment.randomness.fraction() / 2)
    }

    private func fail(_ task: StreamTask, cause: String, mayRestart: Bool, limit: Duration = longestRefusalBackoff)
        throws
    {
        let isStuck = task.row.failures >= Self.failuresBeforeRestart && task.visit?.walk.isResuming == true
        guard mayRestart || isStuck, task.visit?.walk.restart() == true else {
            return try abandonList(of: task, cause: cause, limit: limit)
        }
        task.tries = StreamTask.Tries()
        engine.observer(.request(task.report.name, "starting again from the top, after \(cause)"))
        try commit(.empty, progress: nil, for: task)
    }

    /// `limit` is the longest that the stream may back off for.
    func abandonList(of task: StreamTask, cause: String, limit: Duration) throws {
        let place = task.visit?.list.parent.map { "in \($0.stream) \($0.remoteID.printable): " } ?? ""
        task.listFailure = task.listFailure ?? (place + cause, limit)
        // A list or gap that fails has had its turn, or it would go first every time and keep the rest from theirs.
        if task.stream.parent != nil || task.visit?.walk.state.isStarved == true {
            if task.stream.parent != nil { task.visit?.walk.state.failedAt = clock.now }
            task.visit?.walk.state.isStarved = false
            try commit(.empty, progress: nil, for: task)
        }
        task.listFailuresInARow = limit == Self.longestOutageBackoff ? task.listFailuresInARow + 1 : 0
        // When list after list runs out of retries, the provider is down and the rest would only waste requests.
        if task.listFailuresInARow >= Self.failuresBeforeRestart { task.visits = [] }
        try leaveList(of: task)
    }

    private func nextList(of task: StreamTask) throws {
        (task.hasHealthyLists, task.listFailuresInARow) = (true, 0)
        try leaveList(of: task)
    }

    private func leaveList(of task: StreamTask) throws {
        (task.visit, task.tries) = (nil, StreamTask.Tries())
        if task.visit == nil { try finish(task) }
    }

    /// Ends a stream that has no list left.
    func finish(_ task: StreamTask) throws {
        if let (cause, limit) = task.listFailure {
            let limit = task.hasHealthyLists ? min(limit, task.stream.every ?? limit) : limit
            try end(task, .failed(cause, retry: limit == .zero ? .nextRun : .backingOff(upTo: limit)))
        } else if let parent = task.parentTask, parent.row.lastSuccess == nil, !task.hasHealthyLists {
            try end(task, parent.ending?.inherited(from: parent) ?? .stopped)
        } else {
            try end(task, task.reason == .followsParent ? .doneEarly : .done)
        }
    }
}
