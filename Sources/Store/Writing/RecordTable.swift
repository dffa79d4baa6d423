import SocialSyncRecords
import SocialSyncSupport

/// The SQL for one of `people`, `posts` and `items`. It decides nothing.
final class RecordTable {
    /// Enough of a row to tell that a copy brings nothing new, without reading its text.
    struct Found {
        let id: Int
        let digest: Int
        let isFull: Bool
        /// It is not marked as deleted, and the user has deleted no row that it links to.
        let isIntact: Bool
    }

    let details: DetailTables
    let kind: Kind
    let database: Database
    private let rowIDs: RowIDs
    private let finding: Statement
    private let reading: Statement
    private let inserting: Statement
    private let updating: Statement

    init(_ kind: Kind, in database: Database) throws {
        self.kind = kind
        self.database = database
        details = try DetailTables(kind, in: database)
        rowIDs = try RowIDs(of: kind.table, in: database)

        let identity = ["network", "remote_id"] + (kind == .item ? ["type"] : [])
        let links = kind.columns.filter(\.isLink)
        let intact = ["deleted_at IS NULL"] + links.map { "\($0.name) IS \(Self.storedValue(of: $0))" }
        finding = try database.statement(
            """
            SELECT id, digest, seen_in_full, \(intact.joined(separator: " AND ")) AS is_intact
            FROM \(kind.table) r WHERE \(identity.map { "\($0) = ?" }.joined(separator: " AND "))
            """)

        let selected = kind.columns.map { "\(Self.storedValue(of: $0)) AS \($0.name)" }
        reading = try database.statement(
            """
            SELECT \(selected.joined(separator: ", ")), raw, seen_in_full, digest, deleted_at, ranks
            FROM \(kind.table) r WHERE id = ?
            """)

        // In the order of `add(_:now:to:)`.
        let own = ["raw", "seen_in_full", "digest", "deleted_at", "ranks", "updated_at"]
        let changing = kind.columns.map(\.name) + own
        let inserted = changing + ["first_seen_at"] + identity
        inserting = try database.statement(
            """
            INSERT INTO \(kind.table) (id, \(inserted.joined(separator: ", ")))
            VALUES (?\(String(repeating: ", ?", count: inserted.count)))
            """)
        updating = try database.statement(
            "UPDATE \(kind.table) SET \(changing.map { "\($0) = ?" }.joined(separator: ", ")) WHERE id = ?")
    }

    func find(_ record: Record, network: String) throws -> Found? {
        try finding.firstRow(identity(of: record, network: network)) { row in
            Found(
                id: row["id"].int ?? 0, digest: row["digest"].int ?? 0, isFull: row["seen_in_full"].int == 1,
                isIntact: row["is_intact"].int == 1)
        }
    }

    func row(_ id: Int) throws -> RecordRow? {
        try reading.firstRow([.integer(id)]) { values in
            var row = RecordRow(kind)
            row.columns = kind.columns.map { values[$0.name] }
            row.raw = values["raw"]
            row.isFull = values["seen_in_full"].int == 1
            row.digest = values["digest"].int ?? 0
            row.deletedAt = values["deleted_at"].text
            row.ranks = Ranks(stored: values["ranks"])
            return row
        }
    }

    /// Returns the new row's id.
    func insert(_ row: RecordRow, of record: Record, network: String, now: String) throws -> Int {
        let id = try rowIDs.next()
        try inserting.run { values in
            values.add(id)
            add(row, now: now, to: &values)
            values.add(.text(now))
            values.add(identity(of: record, network: network))
        }
        return database.lastInsertedID
    }

    func update(_ id: Int, to row: RecordRow, now: String) throws {
        try updating.run { values in
            add(row, now: now, to: &values)
            values.add(.integer(id))
        }
        try MediaUses(of: RecordID(kind, id), in: database).noteChange(now: now)
    }

    /// For a row that has only been told the same again, by a copy of another rank.
    func updateRanks(of id: Int, to row: RecordRow) throws {
        try database.run(
            "UPDATE \(kind.table) SET ranks = ?, digest = ? WHERE id = ?",
            [SQLValue(row.ranks?.stored), .integer(row.digest), .integer(id)])
    }

    /// Dates the record's entries that have no time of their own.
    func dateEntries(of id: Int, from old: RecordRow, to new: RecordRow) throws {
        let created = new.value(of: "created_at", in: kind)
        guard !created.isNull, created != old.value(of: "created_at", in: kind) else { return }
        try database.run(
            "UPDATE entries SET at = ? WHERE \(kind.rawValue)_id = ? AND added_at IS NULL", [created, .integer(id)])
    }

    func add(_ revisions: [RecordMerge.Revision], to id: Int, now: String) throws {
        for revision in revisions {
            try database.run(
                "INSERT INTO revisions (kind, record_id, field, old_value, replaced_at) VALUES (?, ?, ?, ?, ?)",
                [.text(kind.rawValue), .integer(id), .text(revision.field), revision.oldValue, .text(now)])
        }
    }

    private func identity(of record: Record, network: String) -> [SQLValue] {
        let identity: [SQLValue] = [.text(network), .text(record.remoteID)]
        return kind == .item ? identity + [.text(record.type)] : identity
    }

    private func add(_ row: RecordRow, now: String, to values: inout Bindings) {
        values.add(row.columns)
        values.add(row.raw)
        values.add(.integer(row.isFull ? 1 : 0))
        values.add(.integer(row.digest))
        values.add(SQLValue(row.deletedAt))
        values.add(SQLValue(row.ranks?.stored))
        values.add(.text(now))
    }

    /// The SQL for a column of the row `r`. A link to a row that the user has deleted reads as NULL, since writing it
    /// back would break its foreign key.
    private static func storedValue(of column: Column) -> String {
        guard case .reference(let target) = column.content else { return column.name }
        return "(SELECT id FROM \(target.table) WHERE id = r.\(column.name))"
    }
}
