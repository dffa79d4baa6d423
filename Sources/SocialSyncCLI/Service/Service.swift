import Dispatch
import SocialSync
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncStore
import SocialSyncSupport
import Synchronization

/// The loop of `run`. Signals reach it on another thread.
final class Service: Sendable {
    /// A timer does not count a suspend or follow the clock, and a login sends no signal. So the service wakes this
    /// often, for one look at the clock and at the database's files.
    private static let nap = Duration.seconds(10)
    private static let restAfterError = Duration.minutes(1)

    private let loader: ConfigLoader
    private let isQuiet: Bool
    private let printsJSON: Bool
    private let options: SyncOptions
    private let output: SyncOutput
    private let clock = SystemClock()
    /// A stopped engine stays stopped, so a new config gets a new one.
    private let engine: Mutex<Engine>
    private let isSyncing = Atomic(false)
    private let news = DispatchSemaphore(value: 0)

    init(_ invocation: Invocation) throws {
        options = try SyncOptions(invocation)
        loader = try ConfigLoader(invocation)
        isQuiet = invocation.has(.quiet)
        printsJSON = invocation.has(.json)
        output = SyncOutput(invocation, options: options)
        engine = Mutex(Engine(config: try loader.load(), observer: output.observe))
    }

    /// Returns once stopped. What may pass by itself, such as a full disk, is told and tried again.
    func serve() throws {
        var isFirstPass = true
        var lastError = ""
        while let engine = engine.withLock({ $0.isStopping ? nil : $0 }) {
            do {
                let pacing = try pass(engine, repeatsErrors: isFirstPass)
                isFirstPass = false
                lastError = ""
                try sleep(engine) { try pacing.nextPass(only: options.only) }
            } catch  where Self.mayPass(error) {
                if "\(error)" != lastError { Program.tell(error) }
                lastError = "\(error)"
                let retry = clock.now + Self.restAfterError
                try sleep(engine) { retry }
            }
        }
    }

    func reload() {
        guard !engine.withLock({ $0.isStopping }) else { return }
        do {
            let config = try loader.load()
            _ = try Selection(options.only, in: config)
            engine.withLock { engine in
                engine.stop()
                engine = Engine(config: config, observer: output.observe)
            }
            if !isQuiet { output.note("Read \(config.path) again.") }
            news.signal()
        } catch {
            Program.lines(for: error).forEach(output.note)
            output.note("The config was not reloaded, and the old one stays in use.")
        }
    }

    func stop(on signal: SignalWatch.Signal) {
        let engine = engine.withLock { $0 }
        if isSyncing.load(ordering: .relaxed) { engine.stop(on: signal, telling: output) } else { engine.stop() }
        news.signal()
    }

    private func pass(_ engine: Engine, repeatsErrors: Bool) throws -> Pacing {
        isSyncing.store(true, ordering: .relaxed)
        defer {
            isSyncing.store(false, ordering: .relaxed)
            output.endProgress()
        }
        let start = clock.now
        let report = try engine.sync(options)
        let pacing = try Pacing(config: engine.config, start: start, end: clock.now)
        try output.tell(report, config: engine.config, repeatsErrors: repeatsErrors)
        if printsJSON { try Console.print(report.json.text) }
        return pacing
    }

    /// `wakeTime` is asked again whenever the database has changed.
    private func sleep(_ engine: Engine, until wakeTime: () throws -> Instant?) throws {
        let database = Files.resolvingLinks(engine.config.database)
        var alarm = Alarm(now: clock.now)
        while !engine.isStopping {
            let stamps = [database, database + "-wal"].map(Files.stamp)
            guard let rest = try alarm.timeLeft(at: clock.now, stamps: stamps, wakeTime: wakeTime) else { return }
            _ = news.wait(timeout: .now() + .milliseconds(min(rest, Self.nap).milliseconds))
        }
    }

    private static func mayPass(_ error: any Error) -> Bool {
        (error as? DatabaseError)?.isWrongFile == false
    }
}
