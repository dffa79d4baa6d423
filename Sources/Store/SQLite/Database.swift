import SocialSyncCSQLite
import SocialSyncSupport

package struct DatabaseError: Error, CustomStringConvertible {
    package let path: String
    /// SQLite's own words.
    package let message: String
    let code: Int32

    /// The fault lies with the choice of file, not with the moment.
    package var isWrongFile: Bool {
        [SQLITE_NOTADB, SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_PERM].contains(code & 0xFF)
    }

    package var description: String {
        switch code & 0xFF {
        case SQLITE_FULL, SQLITE_IOERR:
            "Cannot write \(path): \(message). Check that its disk has room; the next run goes on from here."
        case SQLITE_BUSY: "\(path) is locked by another program. End that program's transaction and try again."
        case SQLITE_NOTADB: "\(path) is not a SQLite database, and was left alone. Set \"database\" to another file."
        case SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_PERM:
            "Cannot open \(path): \(message). Check the permissions of the file and its folder."
        default: "\(path): \(message)."
        }
    }
}

/// One SQLite connection, for one thread at a time.
package final class Database {
    private static let libraryStart: Void = csqlite_disable_memory_statistics()

    package let path: String
    let handle: OpaquePointer?
    private var statements: [String: Statement] = [:]

    package init(path: String, isReadOnly: Bool) throws(DatabaseError) {
        Self.libraryStart
        var handle: OpaquePointer?
        let flags = (isReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) | SQLITE_OPEN_NOMUTEX
        let code = sqlite3_open_v2(path, &handle, flags, nil)
        (self.path, self.handle) = (path, handle)
        guard code == SQLITE_OK else { throw lastError(of: handle, path: path) }
        sqlite3_busy_timeout(handle, 30_000)
    }

    deinit {
        statements = [:]
        sqlite3_close_v2(handle)
    }

    package var lastInsertedID: Int { Int(sqlite3_last_insert_rowid(handle)) }
    /// How many rows the last statement wrote.
    package var changes: Int { Int(sqlite3_changes(handle)) }

    /// Runs statements that have no parameters.
    package func execute(script: String) throws(DatabaseError) {
        guard sqlite3_exec(handle, script, nil, nil, nil) == SQLITE_OK else { throw lastError(of: handle, path: path) }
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

    /// Takes the write lock first, so that another writer is waited for and not met halfway. Inside another
    /// transaction, it is part of that one.
    package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        guard sqlite3_get_autocommit(handle) != 0 else { return try body() }
        try run("BEGIN IMMEDIATE")
        do {
            let result = try body()
            try run("COMMIT")
            return result
        } catch {
            try? run("ROLLBACK")
            throw error
        }
    }
}

func lastError(of handle: OpaquePointer?, path: String) -> DatabaseError {
    DatabaseError(path: path, message: String(cString: sqlite3_errmsg(handle)), code: sqlite3_extended_errcode(handle))
}
