import SocialSyncRecords

/// A row of `people`, `posts` or `items` that has `raw`, and what shows where it came from.
package struct RawRecord {
    /// A list that has the record, or once had it.
    package struct Listing {
        package let account: String
        /// Nil where the record is the account's own person.
        package let stream: String?
        package let parent: String?
    }

    package let kind: Kind
    package let network: String
    package let type: String
    package let remoteID: String
    package let row: RecordRow
    package let listings: [Listing]
    let id: Int
    let updatedAt: String
    /// The names of the columns that point at a row which has been deleted.
    let brokenLinks: [String]
}

/// Reads one kind's rows that have `raw`, one at a time.
package struct RawRecords {
    /// The highest id when this was made.
    package let lastID: Int
    private let kind: Kind
    private let database: Database
    private let table: RecordTable
    private let reading: Statement
    private let listing: Statement

    package init(of kind: Kind, in store: Store) throws {
        self.kind = kind
        database = store.database
        table = try RecordTable(kind, in: database)
        lastID = try database.int("SELECT max(id) FROM \(kind.table)") ?? 0

        let columns = ["network", "remote_id", "updated_at", kind == .item ? "type" : "'' AS type"]
        let links = kind.columns.filter(\.isLink).map(\.name)
        reading = try database.statement(
            "SELECT \((columns + links).joined(separator: ", ")) FROM \(kind.table) WHERE id = ? AND raw IS NOT NULL")

        // One list of each stream is enough to tell its shapes, and a track may be in thousands of entries.
        let entries = """
            SELECT account, stream, max(parent) AS parent FROM entries WHERE \(kind.rawValue)_id = ?1
            GROUP BY account, stream
            """
        let owners = " UNION ALL SELECT name, NULL, NULL FROM accounts WHERE person_id = ?1"
        listing = try database.statement(kind == .person ? entries + owners : entries)
    }

    /// The next ids in order, whether or not their rows have `raw`.
    package func ids(after id: Int, limit: Int) throws -> [Int] {
        try database.rows(
            "SELECT id FROM \(kind.table) WHERE id > ? AND id <= ? ORDER BY id LIMIT ?",
            [.integer(id), .integer(lastID), .integer(limit)]
        ) { $0["id"].int ?? 0 }
    }

    /// Nil if the row has no `raw`, or is on none of `networks`.
    package func record(_ id: Int, on networks: Set<String>) throws -> RawRecord? {
        let found = try reading.firstRow([.integer(id)]) { values -> RawRecord? in
            guard let network = values["network"].text, networks.contains(network), let row = try table.row(id)
            else { return nil }
            let links = kind.columns.filter(\.isLink)
            let broken = links.filter { !values[$0.name].isNull && row.value(of: $0.key, in: kind).isNull }
            return RawRecord(
                kind: kind, network: network, type: values["type"].text ?? "", remoteID: values["remote_id"].text ?? "",
                row: row, listings: try listings(of: id), id: id, updatedAt: values["updated_at"].text ?? "",
                brokenLinks: broken.map(\.name))
        }
        return found ?? nil
    }

    private func listings(of id: Int) throws -> [RawRecord.Listing] {
        var listings: [RawRecord.Listing] = []
        try listing.forEachRow([.integer(id)]) { row in
            listings.append(
                RawRecord.Listing(
                    account: row["account"].text ?? "", stream: row["stream"].text, parent: row["parent"].text))
        }
        return listings
    }
}
