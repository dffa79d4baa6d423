import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@testable import SocialSyncStore

/// Who may lock, migrate and checkpoint the output database.
struct OpeningTests {
    private let folder: ScratchFolder
    private var path: String { folder.path + "/social.db" }

    init() throws { folder = try ScratchFolder() }

    /// Commits more than a checkpoint waits for, and tells whether any of it reached the file itself.
    private func checkpoints(_ store: Store) throws -> Bool {
        let size = Files.size(path)
        try store.database.execute(script: "CREATE TABLE filler AS SELECT zeroblob(34000000) AS bytes")
        return Files.size(path) != size
    }

    @Test func theSyncLockLastsAsLongAsItsStore() throws {
        var first = try Store.lockingForSync(path: path)
        #expect(first != nil)
        #expect(try Store.lockingForSync(path: path) == nil)
        first = nil
        #expect(try Store.lockingForSync(path: path) != nil)
    }

    @Test func aSyncCheckpointsAfterItsOwnCommits() throws {
        #expect(try checkpoints(#require(try Store.lockingForSync(path: path))))
    }

    @Test func aShortWriteBesideASyncCheckpointsNeitherOnCommitNorOnClosing() throws {
        let sync = try #require(try Store.lockingForSync(path: path))
        let size = Files.size(path)
        #expect(try !checkpoints(Store(path: path)))
        #expect(try Store.reading(path: path) != nil)
        #expect(try Store.lockingForSync(path: path) == nil)
        #expect(Files.size(path) == size)
        #expect(try sync.database.int("SELECT count(*) FROM filler") == 1)
    }

    @Test func aSyncThatIsLockedOutWritesNothing() throws {
        let lock = try FileLock(path: path + ".lock")
        #expect(try withExtendedLifetime(lock) { try Store.lockingForSync(path: path) } == nil)
        #expect(Files.size(path) == 0)
    }

    /// Permissions do not bind root, so this asks for the access that a read-only folder leads to.
    @Test(arguments: [[""], ["", "-wal"], ["", "-wal", "-shm"]])
    func aBackupIsReadWholeWithoutCreatingAFile(suffixes: [String]) throws {
        let store = try Store(path: path)
        try store.database.execute(script: "CREATE TABLE my_notes AS SELECT 7 AS note")
        if suffixes == [""] { try store.database.execute(script: "PRAGMA wal_checkpoint") }
        let backup = folder.path + "/100% sure? #1"
        try Files.createFolder(backup)
        for suffix in suffixes { try Files.write(Files.read(path + suffix), to: "\(backup)/social.db\(suffix)") }
        let copy = try Database(path: backup + "/social.db", access: .readWithoutWriteAccess, role: .output)
        #expect(try copy.int("SELECT note FROM my_notes") == 7)
        #expect(Files.names(in: backup).count == suffixes.count)
    }

    @Test(arguments: [
        "CREATE TABLE recipes (name)",
        "PRAGMA journal_mode = WAL; PRAGMA application_id = 0x53534442; PRAGMA user_version = 999",
    ])
    func aForeignOrNewerFileIsRefusedWithNothingLeftBesideIt(script: String) throws {
        try Files.createPrivate(path)
        try Database(path: path, isReadOnly: false).execute(script: script)
        let bytes = try Files.read(path)
        #expect(throws: Failure.self) { try Store.lockingForSync(path: path) }
        #expect(throws: Failure.self) { try Store(path: path) }
        #expect(try Files.read(path) == bytes)
        #expect(Files.names(in: folder.path) == ["social.db"])
    }
}
