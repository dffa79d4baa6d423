import SocialSync
import SocialSyncConfiguration
import SocialSyncSupport
import SocialSyncTestSupport

/// A hostile provider, a machine that syncs from it, and the oracle that looks on after every run.
final class World {
    let model: ProviderModel
    let provider: HostileProvider
    let oracle: Oracle
    let folder: ScratchFolder
    let random: SeededRandomness
    private(set) var tally = Tally()
    private(set) var lengthOfLastRun = Duration.zero
    private let clock: MachineClock
    private let process: SimulatedProcess
    private var config: Config
    private var lastWasKilled = false

    /// `model` must run on the true time of `clock`.
    init(model: ProviderModel, clock: MachineClock, random: SeededRandomness, log: ((String) -> Void)?) throws {
        self.model = model
        self.clock = clock
        self.random = random
        folder = try ScratchFolder(inMemory: true)
        config = try model.install(in: folder)
        provider = HostileProvider(model: model, clock: clock, random: random)
        oracle = Oracle(folder: folder, model: model)
        process = SimulatedProcess(provider: provider, clock: clock, random: random)
        process.log = log
        provider.log = log
        log?("\(model.traits), limits: \(model.limits.descriptor.text)")
        for style in model.styles { log?("\(style)") }
    }

    /// In the last run, to every path.
    var requestCount: Int { process.requests.count }

    func setBackfill(_ records: Int?) throws { config = try model.install(in: folder, backfill: records) }

    func pass(_ time: Duration) { clock.truth.advance(by: time) }

    /// Lets `delay` pass, and syncs once.
    func run(after delay: Duration, _ options: SyncOptions = .patient, killedAfter steps: Int = .max) throws {
        pass(delay)
        provider.startRun(lastWasKilled: lastWasKilled)
        if let log = process.log {
            log("\nrun at \(clock.truth.now), \(clock.now) by the machine: \(options)")
            for path in model.paths { log("\(path) lists \(model.lists[path]?.items.map(\.id) ?? [])") }
        }
        let start = clock.truth.now
        let report = try process.run(config, options: options, killedAfter: steps)
        lengthOfLastRun = clock.truth.now - start
        lastWasKilled = report == nil
        tally.countRun(requests: requestCount, wasKilled: lastWasKilled)
        for stream in report?.streams ?? [] { process.log?("\(stream.name) is \(stream.status) \(stream.error ?? "")") }
        if let log = process.log, requestCount > 0 {
            try folder.rows("SELECT 'stored: /' || account || '/' || stream, parent, state FROM walks").forEach(log)
        }
        try checkRequests()

        // A refused OAuth 2 token can be renewed, and the model never revokes a grant.
        let lost = report?.streams.first { $0.status == "needs_login" && !model.traits.hasFixedToken }
        try require(lost == nil, else: "a live grant is given up", lost?.error ?? "")
        if requestCount > 0 { try oracle.look() }
        provider.countRun()
    }

    /// One that may be forced, bounded or killed. Then the provider's lists change.
    func runRoughly(after delay: Duration) throws {
        let rough = RoughRun(random: random)
        try run(after: delay, rough.options, killedAfter: rough.steps)
        for _ in 0..<random.number(in: 0...5) { model.changeSomething() }
    }

    /// What `status` says now, by the path of each stream, such as `/ada/likes`.
    func statuses() throws -> [String: StreamStatus] {
        let streams = try Snapshot(config: config, now: clock.now).streams
        return Dictionary(uniqueKeysWithValues: streams.map { ("/\($0.account)/\($0.stream)", $0) })
    }

    /// Holds every list to account. Call it once the provider has been calm for long enough.
    func reckon(mayBeOverdue: Bool) throws {
        let statuses = try statuses()
        for path in model.paths {
            let stream = "/" + path.split(separator: "/").prefix(2).joined(separator: "/")
            guard let status = statuses[stream] else { throw Finding("a stream is not in status", stream) }
            try Reckoning(path: path, status: status, oracle: oracle, model: model)?.check(mayBeOverdue: mayBeOverdue)
        }
    }

    private func checkRequests() throws {
        if let path = provider.floodedPath { throw Finding("a run sends requests without bound", path) }
        guard let violation = model.limits.violations.first else { return }
        try require(provider.hasClockJumped, else: "a request goes against a known limit", violation)
        oracle.allow(.clockJumped)
        model.limits.violations = []
    }
}
