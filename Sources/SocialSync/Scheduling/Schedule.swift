import SocialSyncConfiguration
import SocialSyncHTTP
import SocialSyncStore
import SocialSyncSupport

/// How a stream's turn in a run ended.
enum Ending: Equatable {
    case done
    /// It did some work outside its own schedule, which therefore stays as it is.
    case doneEarly
    /// It met one of the run's bounds.
    case stopped
    case waiting(until: Instant, cause: String)
    /// It backs off for longer with each run that fails, but never past the kind's limit or `backoffLimit`.
    case failed(String, FailureKind, backoffLimit: Duration? = nil)
    /// It failed through no fault of its own, and can go on when what blocked it can.
    case blocked(String, until: Instant?)
    case needsLogin(String)

    static let pausedPrefix = "paused: "

    static func paused(_ cause: String, until time: Instant) -> Ending { .blocked(pausedPrefix + cause, until: time) }
}

/// When a stream is due, and how each way of ending changes that.
extension StreamRow {
    private static let firstBackoff = Duration.minutes(4)

    /// A stream whose settings have changed is asking for something else, so its row starts afresh.
    init(continuing stored: StreamRow?, with fingerprint: RequestFingerprint) {
        self.init()
        if let stored, !fingerprint.differs(from: stored.fingerprint) { self = stored }
        self.fingerprint = fingerprint.rawValue
    }

    /// A wait that ends within `patience` counts as due, since the run can sleep through it.
    func isDue(_ stream: Stream, of account: Account, at start: Instant, patience: Duration) -> Bool {
        if RequestFingerprint(stream, of: account).differs(from: fingerprint) { return true }
        switch state {
        case .partial, .needsLogin: return true
        case .waiting: return endOfWait(now: start) <= start + patience
        case .failed: return endOfWait(now: start) <= start
        case .ok:
            guard let periodStart else { return true }
            return stream.every?.hasPassed(since: periodStart, at: start) == true
        }
    }

    /// Nil for a stream that is done for good, or waits for a person.
    func dueTime(_ stream: Stream, now: Instant) -> Instant? {
        switch state {
        case .ok:
            guard let every = stream.every else { return nil }
            let due = (periodStart ?? now) + every
            return every.isAhead(periodStart ?? now, of: now) ? now : due
        case .needsLogin: return nil
        case .partial, .waiting, .failed: return endOfWait(now: now)
        }
    }

    /// How long its last back-off was. Nil unless it has failed.
    var lastBackoff: Duration? {
        guard state == .failed, let notBefore, let waitBegan else { return nil }
        return notBefore - waitBegan
    }

    /// A wait that began in the future was set by a clock that was ahead, so nobody knows how much of it is left. It is
    /// taken as over, which costs no request if a rate limit is behind it: the gate keeps that wait too.
    private func endOfWait(now: Instant) -> Instant {
        guard let notBefore, waitBegan ?? now <= now + .minutes(1), notBefore <= now + Response.longestCredibleWait
        else { return now }
        return notBefore
    }

    mutating func markUnfinished(_ stream: Stream, now: Instant) { end(.stopped, stream: stream, start: now, now: now) }

    /// `start` is the run's. `jitter` is from 0 to 1.
    mutating func end(_ ending: Ending, stream: Stream, start: Instant, now: Instant, jitter: Double = 0) {
        notBefore = nil
        lastError = nil
        wasListed = stream.isListed
        switch ending {
        case .done:
            state = .ok
            failures = 0
            lastSuccess = start
            periodStart = nextPeriodStart(every: stream.every, start: start)
        case .doneEarly:
            state = .ok
            failures = 0
        case .stopped:
            state = .partial
        case .waiting(let until, let cause):
            state = .waiting
            notBefore = until
            lastError = cause
        case .failed(let cause, let kind, let backoffLimit):
            state = .failed
            lastError = cause
            guard let longest = kind.longestBackoff else { break }
            let backoff = Self.firstBackoff.doubled(times: failures, upTo: min(longest, backoffLimit ?? longest))
            notBefore = now + backoff * (0.75 + jitter / 4)
            failures += 1
        case .blocked(let cause, let until):
            state = .failed
            notBefore = until
            lastError = cause
        case .needsLogin(let cause):
            state = .needsLogin
            lastError = cause
        }
        waitBegan = notBefore == nil ? nil : now
        stalledSince = state == .ok ? nil : min(stalledSince ?? now, now)
        nextDue = dueTime(stream, now: now)
    }

    /// A stream may run up to a tenth of its interval early. If the next interval counted from then, each would be a
    /// tenth too short under a frequent timer. So it counts from when the stream was due.
    private func nextPeriodStart(every: Duration?, start: Instant) -> Instant {
        guard let every, let last = periodStart, start >= last + every * 9 / 10 else { return start }
        return max(start, last + every)
    }
}

extension Duration {
    /// With a tenth's tolerance, so that `5m` under a five-minute cron runs each time. An interval that began in the
    /// future was timed by a clock that was ahead, and counts as over.
    func hasPassed(since start: Instant, at now: Instant) -> Bool {
        now >= start + self * 9 / 10 || isAhead(start, of: now)
    }

    /// An interval may begin up to a tenth of its length after the early turn that it follows, but no later.
    fileprivate func isAhead(_ start: Instant, of now: Instant) -> Bool { start > now + self / 10 + .minutes(1) }

    func doubled(times: Int, upTo limit: Duration) -> Duration {
        Swift.min(self * (1 << Swift.min(Swift.max(0, times), 24)), limit)
    }
}
