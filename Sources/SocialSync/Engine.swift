@_exported import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncDescriptors
@_exported import SocialSyncHTTP
import SocialSyncStore
import SocialSyncSupport
import Synchronization

/// Syncs the accounts of one config into its database.
public final class Engine: Sendable {
    /// All that the engine takes from the outside world, so that tests can stand in for it.
    package struct Environment: Sendable {
        package var transport: any Transport
        package var clock: any WallClock
        package var randomness: any Randomness
        package var workers: any Workers

        package init(transport: any Transport, clock: any WallClock, randomness: any Randomness, workers: any Workers) {
            (self.transport, self.clock, self.randomness, self.workers) = (transport, clock, randomness, workers)
        }

        package static func live() -> Environment {
            Environment(
                transport: CurlTransport(), clock: SystemClock(), randomness: SystemRandomness(),
                workers: ThreadWorkers(clock: SystemClock()))
        }
    }

    private static let longestSecretLookup = Duration.minutes(2)

    package let config: Config
    package let environment: Environment
    let observer: @Sendable (SyncEvent) -> Void
    private let stopRequest = Atomic(false)

    /// Reads and checks the config and the descriptors that it uses. Errors are worded for the user.
    public convenience init(configPath: String, schemes: AuthSchemes = .builtIn) throws {
        self.init(config: try Config.load(path: configPath, auth: schemes))
    }

    package init(
        config: Config, environment: Environment = .live(), observer: @escaping @Sendable (SyncEvent) -> Void = { _ in }
    ) {
        (self.config, self.environment, self.observer) = (config, environment, observer)
    }

    /// One pass over what is due; it blocks until that is done. A stream's failure is in the report. What is thrown is
    /// an unknown account or stream in `options`, or a database that cannot be used.
    public func sync(_ options: SyncOptions = SyncOptions()) throws -> SyncReport {
        let start = environment.clock.now
        _ = try Selection(options.only, in: config)
        guard let store = try Store.lockingForSync(path: config.database) else { return SyncReport(wasLockedOut: true) }
        let plan = try Plan(config: config, rows: store.streamRows(), options: options, start: start)
        var sessions: [AccountSession] = []
        if plan.items.contains(where: { $0.reason != nil }) {
            let run = Run(engine: self, store: store, plan: plan, options: options, start: start)
            try run.perform()
            sessions = run.sessions
        }
        try SearchIndex.catchUp(in: store.database)
        return try report(on: plan, sessions: sessions, store: store, start: start)
    }

    /// Makes the sync in progress, and any later one, stop after the pages in hand. It may be called from any thread.
    public func stop() {
        stopRequest.store(true, ordering: .relaxed)
        environment.workers.wake()
    }

    package var isStopping: Bool { stopRequest.load(ordering: .relaxed) }

    /// What `sync` would do. It writes nothing and looks up no secret.
    package func plan(_ options: SyncOptions) throws -> Plan {
        let rows = try Store.reading(path: config.database)?.streamRows() ?? [:]
        return try Plan(config: config, rows: rows, options: options, start: environment.clock.now)
    }

    package func authEnvironment(_ credentials: any CredentialStore, deadline: Instant = .distantFuture)
        -> AuthEnvironment
    {
        AuthEnvironment(
            transport: environment.transport, clock: environment.clock, randomness: environment.randomness,
            credentials: credentials, timeout: config.http.timeout,
            secretTimeout: Self.longestSecretLookup, deadline: deadline)
    }

    private func report(on plan: Plan, sessions: [AccountSession], store: Store, start: Instant) throws -> SyncReport {
        var tasks = Dictionary(sessions.flatMap(\.tasks).map { ($0.report.name, $0) }) { first, _ in first }
        var streams = plan.items.map { item -> (report: StreamReport, row: StreamRow) in
            let row = item.row ?? StreamRow()
            let idle = StreamReport(account: item.account.name, stream: item.stream.name, row: row)
            return (tasks.isEmpty ? nil : tasks.removeValue(forKey: idle.name)).map { ($0.report, $0.row) } ?? (
                idle, row
            )
        }
        streams += tasks.sorted { $0.key < $1.key }.map { ($1.report, $1.row) }
        for index in streams.indices where streams[index].report.isUnhealthy {
            var (report, row) = streams[index]
            guard row.reportedAt.map({ start - $0 >= .days(1) || $0 > start }) ?? true else { continue }
            (report.isNews, row.reportedAt) = (true, start)
            try store.save(row, account: report.account, stream: report.stream)
            streams[index].report = report
        }
        let report = SyncReport(streams: streams.map(\.report))
        func total(_ figure: (StreamReport) -> Int) -> Int { report.streams.reduce(0) { $0 + figure($1) } }
        if total(\.requests) > 0 {
            try store.transaction {
                try store.addRun(
                    from: start, to: environment.clock.now, requests: total(\.requests), added: total(\.added),
                    removed: total(\.removed), failed: report.streams.count(where: \.isUnhealthy))
            }
        }
        return report
    }
}

extension CredentialFile: CredentialStore {}
