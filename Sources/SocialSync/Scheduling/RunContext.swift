import SocialSyncSupport

/// What is the same for every stream of one run: its bounds, its clock and its retry policy.
struct RunContext {
    let start: Instant
    let options: SyncOptions
    let retryPolicy: RetryPolicy
    let clock: any WallClock
    let randomness: any Randomness

    var deadline: Instant { start + options.maxTime }

    /// What fails now was cut short by the run's own bound. Timers count whole milliseconds, and may be a little early.
    var isOutOfTime: Bool { clock.now >= deadline - .milliseconds(2) }

    /// A clock that is set back would stretch the run and all its waits, so that ends it too.
    var hasTimeLeft: Bool {
        let now = clock.now
        return now >= start - .minutes(1) && now < deadline
    }

    func canSleep(until time: Instant) -> Bool { time - clock.now <= options.maxWait && time < deadline }

    /// From 0 to 1.
    func jitter() -> Double { randomness.fraction() }
}
