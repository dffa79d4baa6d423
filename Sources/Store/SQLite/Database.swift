import SocialSyncCSQLite
import SocialSyncSupport

/// One SQLite connection, for one thread at a time.
package final class Database {
    enum Access {
        case write, read
        /// For a file or folder that we may not write to, such as a backup.
        case readWithoutWriteAccess
    }

    private static let libraryStart: Void = csqlite_configure()

    package let path: String
    let role: FileRole
    let handle: OpaquePointer?
    private var statements: [String: Statement] = [:]
    /// Nil unless this is the connection that checkpoints.
    private(set) var checkpointing: Checkpointing?
    /// Changes whenever rows may have gone: with each transaction, and with `noteDeletion`.
    private(set) var deletionStamp = 0

    package convenience init(path: String, isReadOnly: Bool) throws(DatabaseError) {
        try self.init(path: path, access: isReadOnly ? .read : .write, role: .output)
    }

    init(path: String, access: Access, role: FileRole) throws(DatabaseError) {
        Self.libraryStart
        let options = access == .readWithoutWriteAccess ? Self.optionsThatCreateNothing(beside: path) : nil
        let name = options.map { "file:\(Self.escapedForURI(path))?\($0)" } ?? path
        var flags = SQLITE_OPEN_NOMUTEX | (access == .write ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY)
        if options != nil { flags |= SQLITE_OPEN_URI }
        var handle: OpaquePointer?
        let code = sqlite3_open_v2(name, &handle, flags, nil)
        self.path = path
        self.role = role
        self.handle = handle
        guard code == SQLITE_OK else { throw lastError }
        sqlite3_busy_timeout(handle, 30_000)
        sqlite3_wal_autocheckpoint(handle, 0)
        // In this mode SQLite keeps the log's index in memory, and so needs no -shm file.
        if options != nil { try execute(script: "PRAGMA locking_mode = EXCLUSIVE") }
    }

    /// Even a reader needs a -wal and a -shm file, and creates them if they are missing. But if either is missing, no
    /// program has the database open, so it can be read without them and without locks. Nil if both are there.
    private static func optionsThatCreateNothing(beside path: String) -> String? {
        let file = Files.resolvingLinks(path)
        guard Files.exists(file + "-wal") else { return "immutable=1" }
        return Files.exists(file + "-shm") ? nil : "vfs=unix-none"
    }

    /// A slash is escaped too, since two at the start would begin a host's name.
    private static func escapedForURI(_ path: String) -> String {
        let escapes: [Unicode.Scalar: String] = ["%": "%25", "?": "%3F", "#": "%23", "/": "%2F"]
        return path.unicodeScalars.map { escapes[$0] ?? String($0) }.joined()
    }

    deinit {
        statements = [:]
        sqlite3_close_v2(handle)
    }

    /// Lets this connection move the write-ahead log into the file after its own commits. No other of ours does.
    ///
    /// Many versions of SQLite corrupt the file if a checkpoint begins on a log that is already copied whole, while
    /// another connection's commit starts that log afresh. That cannot happen to the only connection that checkpoints,
    /// if it does so straight after its own commit, which nobody has copied. So the connection keeps `lock`, which
    /// makes it the only one, until it closes. The checkpoint on closing is safe for any connection: SQLite runs it
    /// only under an exclusive lock, which it gets only if no other has the file open.
    func startCheckpointing(holding lock: FileLock) throws {
        checkpointing = try Checkpointing(self, holding: lock)
    }

    /// Call it after deleting a record or an entry, in a transaction that may go on to add one.
    func noteDeletion() { deletionStamp += 1 }

    var lastError: DatabaseError { DatabaseError(of: handle, path: path, role: role) }

    package var lastInsertedID: Int { Int(sqlite3_last_insert_rowid(handle)) }
    /// How many rows the last statement wrote.
    package var changes: Int { Int(sqlite3_changes(handle)) }

    /// Runs statements that have no parameters.
    package func execute(script: String) throws(DatabaseError) {
        guard sqlite3_exec(handle, script, nil, nil, nil) == SQLITE_OK else { throw lastError }
    }

    /// Prepared once and kept.
    package func statement(_ sql: String) throws(DatabaseError) -> Statement {
        if let statement = statements[sql] { return statement }
        let statement = try Statement(sql, in: self)
        statements[sql] = statement
        return statement
    }

    package func run(_ sql: String, _ values: [SQLValue] = []) throws { try statement(sql).run(values) }

    package func rows<Result>(_ sql: String, _ values: [SQLValue] = [], read: (Row) throws -> Result) throws -> [Result]
    {
        var results: [Result] = []
        try statement(sql).forEachRow(values) { results.append(try read($0)) }
        return results
    }

    package func int(_ sql: String, _ values: [SQLValue] = []) throws -> Int? {
        try statement(sql).firstRow(values) { $0[0].int } ?? nil
    }

    /// For many queries in a row, each of which would else take and release a lock of its own.
    func reading<Result>(_ body: () throws -> Result) throws -> Result {
        guard sqlite3_get_autocommit(handle) != 0 else { return try body() }
        try run("BEGIN")
        defer { try? run("COMMIT") }
        return try body()
    }

    /// Takes the write lock first, so that another writer is waited for and not met halfway. Inside another
    /// transaction, it is part of that one.
    package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        guard sqlite3_get_autocommit(handle) != 0 else { return try body() }
        try run("BEGIN IMMEDIATE")
        deletionStamp += 1
        do {
            let result = try body()
            try run("COMMIT")
            checkpointing?.noteCommit()
            return result
        } catch {
            try? run("ROLLBACK")
            throw error
        }
    }
}
