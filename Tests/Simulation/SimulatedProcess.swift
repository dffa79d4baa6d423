import SocialSync
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport

/// What a simulated process talks to.
protocol SimulatedProvider {
    var limits: LimitModel { get }
    func respond(to request: Request, job: Int) throws -> Response
}

/// One run of the real engine, whose jobs end in a seeded order and which may die at any step: before a request
/// arrives, before its reply does, or before any commit. Everything happens on the calling thread.
final class SimulatedProcess: Workers, Transport, @unchecked Sendable {
    private let provider: any SimulatedProvider
    private let clock: any WallClock
    private let random: SeededRandomness
    private var pending: [(number: Int, job: @Sendable () -> Void)] = []
    private var runningJob: Int?
    private var lastJob = 0
    private var stepsLeft = Int.max
    private var engine: Engine?
    private(set) var requests: [Request] = []
    var log: ((String) -> Void)?

    private var isDead: Bool { stepsLeft < 0 }

    init(provider: any SimulatedProvider, clock: any WallClock, random: SeededRandomness) {
        self.provider = provider
        self.clock = clock
        self.random = random
    }

    /// Nil if it was killed.
    func run(_ config: Config, options: SyncOptions, killedAfter steps: Int = .max) throws -> SyncReport? {
        stepsLeft = steps
        requests = []
        let engine = Engine(
            config: config,
            environment: Engine.Environment(transport: self, clock: clock, randomness: random, workers: self))
        self.engine = engine
        defer { self.engine = nil }
        let result = CommitHook.during({ Result { try engine.performSync(options) } }, allows: commit)
        return isDead ? nil : try result.get()
    }

    func start(_ job: @escaping @Sendable () -> Void) {
        lastJob += 1
        pending.append((lastJob, job))
    }

    func wait(until deadline: Instant?) {
        guard !pending.isEmpty else {
            precondition(deadline != nil, "The scheduler waits for nothing, and would hang.")
            return clock.sleep(for: (deadline ?? clock.now) - clock.now)
        }
        let (number, job) = pending.remove(at: random.number(in: 0...pending.count - 1))
        runningJob = number
        job()
        runningJob = nil
    }

    func wake() {}

    func send(_ request: Request, timeout: Duration) throws(TransportError) -> Response {
        guard step() else { throw TransportError(.permanent, "killed") }
        clock.sleep(for: .milliseconds(random.number(in: 1...30)))
        requests.append(request)
        let result = Result { try provider.respond(to: request, job: runningJob ?? 0) }
        log?("\(clock.now) \(request.url) -> \(Self.describe(result))")
        guard step() else { throw TransportError(.permanent, "killed") }
        do {
            return try result.get()
        } catch {
            throw TransportError(.network, "\(error)")
        }
    }

    private static func describe(_ result: Result<Response, any Error>) -> String {
        switch result {
        case .success(let reply):
            "\(reply.status) \(reply.headers.fields) \(String(decoding: reply.body, as: UTF8.self))"
        case .failure(let error): "no reply: \(error)"
        }
    }

    private func commit() -> Bool {
        guard step() else { return false }
        if runningJob == nil { provider.limits.replyWasStored(lastJob: lastJob) }
        return true
    }

    private func step() -> Bool {
        if stepsLeft == 0 {
            log?("killed")
            provider.limits.replyWasLost()
            engine?.stop()
        }
        stepsLeft -= 1
        return !isDead
    }
}
