import SocialSync
import SocialSyncHTTP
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

    package func number(in range: ClosedRange<Int>) -> Int { range.lowerBound + Int(next() % UInt64(range.count)) }
    package func chance(_ probability: Double) -> Bool { fraction() < probability }
    package func pick<Member>(_ members: [Member]) -> Member { members[number(in: 0...members.count - 1)] }
}

/// Runs jobs one at a time, in the order they were started, on the scheduler's own thread.
package final class InlineWorkers: Workers {
    private let clock: VirtualClock
    private let jobs = Mutex<[@Sendable () -> Void]>([])
    private let peak = Mutex(0)

    package init(clock: VirtualClock) { self.clock = clock }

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

/// Answers in the same process, and keeps what it was sent. Nothing reaches a socket.
package final class FakeTransport: Transport {
    package typealias Handler = @Sendable (Request) throws -> Response

    private let state: Mutex<(handler: Handler, requests: [Request])>

    package init(_ handler: @escaping Handler) { state = Mutex((handler, [])) }

    package var requests: [Request] { state.withLock { $0.requests } }
    package func clear() { state.withLock { $0.requests = [] } }
    package func answer(with handler: @escaping Handler) { state.withLock { $0.handler = handler } }

    package func send(_ request: Request, timeout: Duration) throws(TransportError) -> Response {
        let handler = state.withLock { state in
            state.requests.append(request)
            return state.handler
        }
        do {
            return try handler(request)
        } catch {
            throw error as? TransportError ?? TransportError(.network, "\(error)")
        }
    }
}

/// A value that a handler and its test share.
package final class Shared<Value: Sendable>: Sendable {
    private let mutex: Mutex<Value>

    package init(_ value: Value) { mutex = Mutex(value) }

    package var value: Value {
        get { mutex.withLock { $0 } }
        set { mutex.withLock { $0 = newValue } }
    }

    @discardableResult
    package func update<Result: Sendable>(_ change: (inout Value) -> Result) -> Result {
        mutex.withLock { change(&$0) }
    }
}

extension Response {
    package init(json: String, status: Int = 200, headers: Headers = [:]) {
        self.init(status: status, headers: headers, body: json.bytes)
    }
}
