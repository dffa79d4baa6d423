import SocialSync
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncStore
import SocialSyncSupport
import Synchronization

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// The real engine for one account, in a temporary folder that goes with this object. The same replies give the same
/// result, since there is one thread and randomness is seeded.
final class Sandbox {
    struct Outcome {
        let report: SyncReport
        let warnings: [String]
    }

    private final class Warnings: Sendable {
        let texts = Mutex<[String]>([])
    }

    private let folder: String
    private let config: Config
    private let clock: any WallClock
    private let randomness = SeededRandomness(seed: 1)

    init(account: Account, clock: any WallClock) throws {
        let name = "\(Product.name)-replay-\(SystemRandomness().lettersAndDigits(12))"
        let folder = FileManager.default.temporaryDirectory.path + "/" + name
        var config = try Config.read(Source(file: folder + "/config.json", bytes: "{}".bytes), auth: nil)
        config.accounts = [account]
        try Files.createFolder(folder)
        self.folder = folder
        self.config = config
        self.clock = clock
    }

    deinit { try? FileManager.default.removeItem(atPath: folder) }

    func sync(_ options: SyncOptions, over transport: any Transport) throws -> Outcome {
        let warnings = Warnings()
        let environment = Engine.Environment(
            transport: transport, clock: clock, randomness: randomness, workers: InlineWorkers(clock: clock))
        let engine = Engine(config: config, environment: environment) { event in
            if case .warning(_, let text) = event { warnings.texts.withLock { $0.append(text) } }
        }
        let report = try engine.sync(options)
        return Outcome(report: report, warnings: warnings.texts.withLock { $0 })
    }

    /// Throws a `Failure` for SQL that is wrong, or that would do more than read.
    func rows(_ sql: String) throws -> [[SQLValue]] {
        var rows: [[SQLValue]] = []
        let database = try Database(path: config.database, isReadOnly: true)
        try ReadOnlyQuery(sql, in: database).forEachRow([]) { rows.append($0) }
        return rows
    }
}
