import SocialSyncCSQLite
import SocialSyncSupport

/// Paces the write-ahead log of the one connection that checkpoints, and sizes its cache.
final class Checkpointing {
    /// It holds what one commit changes, as long as new keys lie together.
    static let leastCacheBytes = 3000 << 10
    private static let mostCacheBytes = 20000 << 10
    /// A checkpoint syncs two files, and copies a page once however often it was changed.
    private static let leastBytesBetweenCheckpoints = 32 << 20
    private static let bytesBetweenHeadStarts = 4 << 20

    private unowned let database: Database
    private let lock: FileLock
    private let logPath: String
    /// A file keeps the one that it was made with.
    private let pageSize: Int
    private var cacheBytes = Checkpointing.leastCacheBytes
    /// Of the log, since the system was last told to write it.
    private var waitingBytes = 0

    init(_ database: Database, holding lock: FileLock) throws {
        self.database = database
        self.lock = lock
        logPath = Files.resolvingLinks(database.path) + "-wal"
        pageSize = try database.int("PRAGMA page_size") ?? 4096
        try applySizes()
    }

    /// Gives the next checkpoint a head start: the disk takes the log while we go on, so less is left to wait for.
    func noteCommit() {
        waitingBytes += takePagesWritten() * pageSize
        guard waitingBytes >= Self.bytesBetweenHeadStarts else { return }
        waitingBytes = 0
        Files.startWritingToDisk(logPath)
    }

    /// Lets the cache hold indexes of this size too, up to a bound. It never shrinks.
    func makeRoom(forIndexBytes bytes: Int) throws {
        let wanted = min(Self.leastCacheBytes + bytes, Self.mostCacheBytes)
        guard wanted > cacheBytes else { return }
        cacheBytes = wanted
        try applySizes()
    }

    private func applySizes() throws {
        // Each checkpoint copies nearly all of a scattered index, so the larger those are, the rarer it must be.
        let logBytes = max(Self.leastBytesBetweenCheckpoints, 6 * cacheBytes)
        // A long reader makes the log grow. Without a limit it would stay that large while any program has the file open.
        try database.execute(
            script: """
                PRAGMA cache_size = \(-(cacheBytes >> 10)); PRAGMA wal_autocheckpoint = \(logBytes / pageSize);
                PRAGMA journal_size_limit = \(logBytes * 3 / 2)
                """)
    }

    /// Since it was last asked.
    private func takePagesWritten() -> Int {
        var count: Int32 = 0
        var highest: Int32 = 0
        sqlite3_db_status(database.handle, SQLITE_DBSTATUS_CACHE_WRITE, &count, &highest, 1)
        return Int(count)
    }
}
