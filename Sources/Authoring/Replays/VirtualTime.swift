import SocialSync
import SocialSyncSupport
import Synchronization

/// A clock that moves only when it is told to, or slept on.
package final class VirtualClock: WallClock {
    private let time: Mutex<Instant>

    /// 2026-01-02T09:30:00Z by default.
    package init(now: Instant = Instant(milliseconds: 1_767_346_200_000)) { time = Mutex(now) }

    package var now: Instant { time.withLock { $0 } }
    package func sleep(for duration: Duration) { advance(by: max(duration, .zero)) }
    package func advance(by duration: Duration) { time.withLock { $0 = $0 + duration } }
}

/// SplitMix64.
package final class SeededRandomness: Randomness {
    private let state: Mutex<UInt64>

    package init(seed: Int) { state = Mutex(UInt64(truncatingIfNeeded: seed)) }

    package func next() -> UInt64 {
        var mixed = state.withLock { state in
            state &+= 0x9E37_79B9_7F4A_7C15
            return state
        }
        mixed = (mixed ^ mixed >> 30) &* 0xBF58_476D_1CE4_E5B9
        mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
        return mixed ^ mixed >> 31
    }
}

/// Runs jobs one at a time, in the order they were started, on the scheduler's own thread.
package final class InlineWorkers: Workers {
    private let clock: any WallClock
    private let jobs = Mutex<[@Sendable () -> Void]>([])
    private let peak = Mutex(0)

    package init(clock: any WallClock) { self.clock = clock }

    /// The most jobs that were ever in flight together.
    package var mostAtOnce: Int { peak.withLock { $0 } }

    package func start(_ job: @escaping @Sendable () -> Void) {
        let count = jobs.withLock { jobs in
            jobs.append(job)
            return jobs.count
        }
        peak.withLock { $0 = max($0, count) }
    }

    package func wait(until deadline: Instant?) {
        if let job = jobs.withLock({ $0.isEmpty ? nil : $0.removeFirst() }) { return job() }
        guard let deadline else { preconditionFailure("The scheduler waits for nothing, and would hang.") }
        clock.sleep(for: deadline - clock.now)
    }

    package func wake() {}
}
