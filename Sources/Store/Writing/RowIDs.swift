/// Keeps the id of a deleted row of `people`, `posts`, `items` or `entries` from being given to another.
final class RowIDs {
    private let database: Database
    private let query: Statement
    /// The database's `deletionStamp` when the table's last row was found to have the highest id so far.
    private var checkedAt: Int?

    init(of table: String, in database: Database) throws {
        self.database = database
        query = try database.statement(
            """
            SELECT highest + 1 FROM deleted_ids
            WHERE table_name = '\(table)' AND highest > coalesce((SELECT max(id) FROM \(table)), 0)
            """)
    }

    /// The `id` for a new row. It is NULL, which leaves the choice to SQLite, unless the last row has been deleted.
    func next() throws -> SQLValue {
        if checkedAt == database.deletionStamp { return .null }
        if let id = try query.firstRow(read: { $0[0] }) { return id }
        checkedAt = database.deletionStamp
        return .null
    }
}
