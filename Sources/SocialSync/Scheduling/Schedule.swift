import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncStore
import SocialSyncSupport

extension Duration {
    /// With a tenth's tolerance, so that `5m` under a five-minute cron runs each time. A start that lies well in the
    /// future means that the clock has been set back.
    func hasPassed(since start: Instant, at now: Instant) -> Bool {
        now >= start + self * 9 / 10 || start > now + self + .minutes(1)
    }

    /// Doubles with each failure after the first.
    func doubled(times: Int, upTo limit: Duration) -> Duration {
        Swift.min(self * (1 << Swift.min(Swift.max(0, times), 24)), limit)
    }
}

/// When a stream is due, and how each way of ending changes that.
extension StreamRow {
    /// How a stream's turn in a run ended.
    enum Ending: Equatable {
        case done
        /// It did some work outside its own schedule, which therefore stays as it is.
        case doneEarly
        case stopped
        case waiting(until: Instant, cause: String)
        case failed(String, retry: Retry)
        case needsLogin(String)
    }

    enum Retry: Equatable {
        /// It costs no request to find out, so a fix takes effect at once.
        case nextRun
        case backingOff(upTo: Duration)
        case at(Instant)
    }

    private static let firstBackoff = Duration.minutes(4)

    /// A wait that ends within `patience` counts as due, since the run can sleep through it.
    func isDue(_ stream: Stream, asked now: Asked, at start: Instant, patience: Duration) -> Bool {
        if now.differs(from: Asked(text: asked)) { return true }
        // No wait is that long, so the clock has been set back.
        let notBefore = notBefore.flatMap { $0 > start + Response.longestCredibleWait ? nil : $0 }
        switch state {
        case .partial, .needsLogin: return true
        case .waiting: return notBefore.map { $0 <= start + patience } ?? true
        case .failed: return notBefore.map { $0 <= start } ?? true
        case .ok: return periodStart.map { stream.every?.hasPassed(since: $0, at: start) ?? false } ?? true
        }
    }

    /// Nil for a stream that is done for good, or waits for a person.
    func dueTime(_ stream: Stream, now: Instant) -> Instant? {
        switch state {
        case .ok: stream.every.map { (periodStart ?? now) + $0 }
        case .needsLogin: nil
        case .partial, .waiting, .failed: notBefore ?? now
        }
    }

    /// `jitter` is from 0 to 1.
    mutating func end(_ ending: Ending, stream: Stream, start: Instant, now: Instant, jitter: Double) {
        (notBefore, lastError) = (nil, nil)
        switch ending {
        case .done:
            // An early turn counts from when it was due, or the tolerance would shorten every interval by a tenth.
            let onTime = periodStart.flatMap { last in
                stream.every.flatMap { every in start >= last + every * 9 / 10 ? last + every : nil }
            }
            (state, failures, lastSuccess, periodStart) = (.ok, 0, start, max(start, onTime ?? start))
        case .doneEarly: (state, failures) = (.ok, 0)
        case .stopped: state = .partial
        case .waiting(let until, let cause): (state, notBefore, lastError) = (.waiting, until, cause)
        case .needsLogin(let cause): (state, lastError) = (.needsLogin, cause)
        case .failed(let cause, let retry):
            (state, lastError) = (.failed, cause)
            switch retry {
            case .nextRun: break
            case .at(let time): notBefore = time
            case .backingOff(let limit):
                notBefore = now + Self.firstBackoff.doubled(times: failures, upTo: limit) * (0.75 + jitter / 4)
                failures += 1
            }
        }
        nextDue = dueTime(stream, now: now)
    }
}
