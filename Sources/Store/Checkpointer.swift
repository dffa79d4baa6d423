import Dispatch
import SocialSyncSupport

/// Moves the write-ahead log into the database on another thread during a long backfill, so that the writer's own
/// checkpoints find little left to copy and sync. It only saves time: if it fails, the writer does the work.
final class Checkpointer {
    /// A few megabytes of log.
    private static let recordsBetweenCheckpoints = 800

    private let path: String
    private let idle = DispatchSemaphore(value: 1)
    private var records = 0

    init(path: String) { self.path = path }

    deinit {
        idle.wait()
        idle.signal()
    }

    func noteRecord() { records += 1 }

    func noteCommit() {
        guard records >= Self.recordsBetweenCheckpoints, idle.wait(timeout: .now()) == .success else { return }
        records = 0
        startThread { [path, idle] in
            try? Database(path: path, isReadOnly: false).execute(script: "PRAGMA wal_checkpoint(PASSIVE)")
            idle.signal()
        }
    }
}
