import SocialSync
import SocialSyncAuthoring
import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

// Tests run on the clock and workers that replays do.
package typealias VirtualClock = SocialSyncAuthoring.VirtualClock
package typealias SeededRandomness = SocialSyncAuthoring.SeededRandomness
package typealias InlineWorkers = SocialSyncAuthoring.InlineWorkers

extension SocialSyncAuthoring.SeededRandomness {
    package func number(in range: ClosedRange<Int>) -> Int { range.lowerBound + Int(next() % UInt64(range.count)) }
    package func chance(_ probability: Double) -> Bool { fraction() < probability }
    package func pick<Member>(_ members: [Member]) -> Member { members[number(in: 0...members.count - 1)] }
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
