import SocialSyncCSQLite
import SocialSyncSupport

/// One statement that a user wrote, which can read the database and do nothing else.
///
/// Opening a file read-only is not enough: `ATTACH` and `VACUUM INTO` would still reach other files.
package struct ReadOnlyQuery {
    package let columns: [String]
    /// Each parameter as it is written, such as `:name` or `?1`, in the order that values are bound.
    package let parameters: [String]
    private let statement: Statement
    private let database: Database

    /// The connection stays restricted afterwards.
    package init(_ sql: String, in database: Database) throws {
        sqlite3_set_authorizer(
            database.handle,
            { _, action, first, second, _, _ in
                let first = first.map { String(cString: $0).lowercased() }
                let second = second.map { String(cString: $0).lowercased() }
                return ReadOnlyQuery.allows(action, first, second) ? SQLITE_OK : SQLITE_DENY
            }, nil)
        do {
            statement = try Statement(sql, in: database)
        } catch {
            throw Self.worded(error, in: database)
        }
        self.database = database
        guard let handle = statement.handle else { throw Failure("The SQL is empty. Give one SELECT statement.") }
        guard sqlite3_stmt_readonly(handle) != 0 else { throw Self.refusal }
        let rest = String(utf8: sql.utf8.dropFirst(String(cString: sqlite3_sql(handle)).utf8.count))
        // Only spaces and comments prepare to no statement at all.
        guard let next = try? Statement(rest, in: database), next.handle == nil else {
            throw Failure("The SQL holds more than one statement. Run them one at a time.")
        }
        columns = statement.columnNames
        parameters = (0..<sqlite3_bind_parameter_count(handle)).map { index in
            sqlite3_bind_parameter_name(handle, index + 1).map { String(cString: $0) } ?? "?\(index + 1)"
        }
    }

    package func forEachRow(_ values: [SQLValue], _ body: ([SQLValue]) throws -> Void) throws {
        do {
            try statement.forEachRow(values) { try body($0.values) }
        } catch let error as DatabaseError {
            throw Self.worded(error, in: database)
        }
    }

    private static let refusal = Failure("The SQL would do more than read the database. Use sqlite3 to change it.")

    /// Any other pragma takes an argument only to change a setting.
    private static let pragmasThatAsk: Set = [
        "table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo", "foreign_key_list",
        "foreign_key_check", "integrity_check", "quick_check",
    ]
    private static let pragmasThatAct: Set = ["optimize", "wal_checkpoint", "incremental_vacuum"]

    /// Writes are left to `sqlite3_stmt_readonly`, since opening a virtual table asks leave for some that it never makes.
    private static func allows(_ action: Int32, _ first: String?, _ second: String?) -> Bool {
        switch action {
        case SQLITE_ATTACH, SQLITE_DETACH, SQLITE_TRANSACTION, SQLITE_SAVEPOINT: false
        case SQLITE_PRAGMA: second == nil ? !pragmasThatAct.contains(first ?? "") : pragmasThatAsk.contains(first ?? "")
        case SQLITE_FUNCTION: second != "load_extension" && second != "fts3_tokenizer"
        default: true
        }
    }

    private static func worded(_ error: DatabaseError, in database: Database) -> any Error {
        switch error.code {
        case SQLITE_AUTH, SQLITE_READONLY: return refusal
        case SQLITE_ERROR, SQLITE_MISMATCH, SQLITE_TOOBIG:
            let advice = advice(for: error.message, in: database) ?? "See '\(Product.name) query --help'."
            return Failure("Cannot run the SQL: \(error.message.shortened(to: 200)). \(advice)")
        default: return error
        }
    }

    private static func advice(for message: String, in database: Database) -> String? {
        let tables = "sqlite_master t WHERE t.type IN ('table', 'view') AND t.name NOT GLOB '*_fts_*'"
        let listings = [
            "no such table": "SELECT name FROM \(tables) ORDER BY 1",
            "no such column": "SELECT c.name AS name FROM (SELECT name FROM \(tables)) t, pragma_table_info(t.name) c",
        ]
        let (fault, subject) = message.cut(at: ":")
        guard let listing = listings[fault], let name = subject?.trimmed.split(separator: ".").last.map(String.init),
            let names = try? database.rows(listing, read: { $0["name"].text ?? "" }), !names.contains(name)
        else { return nil }
        return fault == "no such table" || names.nearest(to: name) != nil ? names.suggestion(for: name) : nil
    }
}
