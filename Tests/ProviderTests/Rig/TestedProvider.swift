import SocialSyncHTTP
import SocialSyncTestSupport

/// What the tests know of one shipped descriptor.
protocol TestedProvider: Sendable {
    var id: String { get }
    /// An account's members as JSON, besides `provider`, `origin` and `streams`.
    var account: String { get }
    var faults: [FaultCase] { get }

    /// Plays the provider, but with the fault's reply to every request of the fault's stream.
    func handler(suffering fault: FaultCase, clock: VirtualClock) -> FakeTransport.Handler
}

/// What becomes of a stream when every request for it gets the same reply.
struct FaultCase: Sendable {
    /// A text is one that the stream's error must hold.
    enum Outcome {
        case fails(String)
        case needsLogin, isSkipped
        case isRetried(thenSays: String? = nil)
        case waits(seconds: Int)
        case pauses(String)
    }

    let stream: String
    let reply: Response
    let outcome: Outcome

    init(_ stream: String, _ status: Int, _ body: String, _ headers: Headers = [:], _ outcome: Outcome) {
        self.stream = stream
        reply = Response(json: body, status: status, headers: headers)
        self.outcome = outcome
    }
}
