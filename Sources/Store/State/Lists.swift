import SocialSyncSupport

/// One list of entries: a stream's own, or that of one entry of its parent stream. Each has a row in `walks`.
package struct ListKey: Equatable, Sendable {
    package struct Parent: Equatable, Sendable {
        package let stream: String
        package let remoteID: String

        package init(stream: String, remoteID: String) {
            self.stream = stream
            self.remoteID = remoteID
        }

        /// Ids are the same only if their bytes are, whereas Swift's strings compare by what they spell.
        package static func == (a: Parent, b: Parent) -> Bool {
            a.stream == b.stream && a.remoteID.utf8.elementsEqual(b.remoteID.utf8)
        }
    }

    package let account: String
    package let stream: String
    package let parent: Parent?

    package init(account: String, stream: String, parent: Parent? = nil) {
        self.account = account
        self.stream = stream
        self.parent = parent
    }

    fileprivate var values: [SQLValue] { [.text(account), .text(stream), .text(parent?.remoteID ?? "")] }
}

/// A list, and what the last run left of it.
package struct StoredList: Sendable {
    package let key: ListKey
    /// The JSON that `saveWalk` was last given. Nil if the list has never been walked.
    package let walkState: String?
    /// What the parent's entry says now. It changes when the list does.
    package var parentVersion: String?
    /// The `attributes` of the parent's entry, as JSON.
    package var parentAttributes: String?
    /// When the parent's entry was added, or else its record made, or else first seen.
    package var parentTime: Instant?
}

/// What a walk leaves in its list's row: its state, and the parts of that which SQL or `status` goes by.
package struct WalkRow {
    let state: String
    let openGaps: Int
    let firstGeneration: Int
    let expected: Int?
    /// One line each.
    let warnings: [String]

    package init(state: String, openGaps: Int, firstGeneration: Int, expected: Int?, warnings: [String]) {
        self.state = state
        self.openGaps = openGaps
        self.firstGeneration = firstGeneration
        self.expected = expected
        self.warnings = warnings
    }
}

extension Store {
    /// The remote id of the record of the entry `e`.
    static let remoteID = """
        coalesce((SELECT remote_id FROM items WHERE id = e.item_id), (SELECT remote_id FROM posts WHERE id = e.post_id),
          (SELECT remote_id FROM people WHERE id = e.person_id))
        """

    /// That of a stream with no parent.
    package func onlyList(account: String, stream: String) throws -> StoredList {
        let key = ListKey(account: account, stream: stream)
        let query = try database.statement("SELECT state FROM walks WHERE account = ? AND stream = ? AND parent = ?")
        let state = try query.firstRow(key.values) { $0["state"].text } ?? nil
        return StoredList(key: key, walkState: state, parentVersion: nil)
    }

    /// A child stream has one for each entry of `parentStream` that has not gone missing.
    package func forEachList(account: String, stream: String, parentStream: String, _ body: (StoredList) throws -> Void)
        throws
    {
        // Ids are matched here, by their bytes. Swift would take two Unicode spellings of one word for the same id.
        let sql = """
            SELECT parents.remote_id, parents.version, parents.attributes, parents.at, own.state FROM (
              SELECT \(Self.remoteID) AS remote_id, max(e.version) AS version, min(e.id) AS first_entry,
                max(e.attributes) AS attributes, max(e.at) AS at
              FROM walks w JOIN entries e ON e.walk_id = w.id
              WHERE w.account = ?1 AND w.stream = ?2
                AND e.removed_at IS NULL AND e.missed_at IS NULL AND e.pass >= max(w.first_pass, 1)
              GROUP BY 1
            ) parents
            LEFT JOIN walks own ON own.account = ?1 AND own.stream = ?3 AND own.parent = parents.remote_id
            WHERE parents.remote_id IS NOT NULL ORDER BY parents.first_entry
            """
        try database.statement(sql).forEachRow([.text(account), .text(parentStream), .text(stream)]) { row in
            let parent = ListKey.Parent(stream: parentStream, remoteID: row["remote_id"].text ?? "")
            let list = StoredList(
                key: ListKey(account: account, stream: stream, parent: parent), walkState: row["state"].text,
                parentVersion: row["version"].text, parentAttributes: row["attributes"].text,
                parentTime: row["at"].instant)
            try body(list)
        }
    }

    /// The `attributes` of a stream's entries as JSON, by the bytes of their records' ids. Removed entries count too.
    package func entryAttributes(account: String, stream: String) throws -> [[UInt8]: String] {
        let sql = """
            SELECT \(Self.remoteID) AS remote_id, e.attributes FROM walks w JOIN entries e ON e.walk_id = w.id
            WHERE w.account = ? AND w.stream = ? AND e.attributes IS NOT NULL ORDER BY e.id
            """
        let pairs = try database.rows(sql, [.text(account), .text(stream)]) { row in
            ((row["remote_id"].text ?? "").bytes, row["attributes"].text ?? "")
        }
        return Dictionary(pairs) { _, newer in newer }
    }

    /// For each key, the last generation that saw it; nil if it is not in the list, or only an import put it there.
    package func lastSeenGenerations(of keys: [String?], in list: ListKey) throws -> [Int?] {
        guard keys.contains(where: { $0 != nil }), let id = try id(of: list) else { return keys.map { _ in nil } }
        let find = try database.statement("SELECT pass FROM entries WHERE \(EntryWriter.isInSlot) AND pass > 0")
        return try database.reading {
            let index = try KeyIndex(ofList: id, in: database)
            return try keys.map { key in
                guard let key else { return nil }
                return try find.firstRow([.integer(id), index.slot(of: key)]) { $0["pass"].int ?? 0 }
            }
        }
    }

    /// The generations that a list's entries go by, for a walk whose own state is lost.
    package func generations(of list: ListKey) throws -> (first: Int, last: Int) {
        let query = try database.statement(
            """
            SELECT first_pass, (SELECT max(pass) FROM entries WHERE walk_id = w.id) AS last_pass
            FROM walks w WHERE account = ? AND stream = ? AND parent = ?
            """)
        return try query.firstRow(list.values) { ($0["first_pass"].int ?? 1, $0["last_pass"].int ?? 0) } ?? (1, 0)
    }

    package func saveWalk(of list: ListKey, _ row: WalkRow) throws {
        try database.run(
            """
            UPDATE walks SET parent_stream = ?, state = ?, open_gaps = ?, first_pass = ?, expected_count = ?,
              list_warnings = nullif(?, '') WHERE id = ?
            """,
            [
                SQLValue(list.parent?.stream), .text(row.state), .integer(row.openGaps), .integer(row.firstGeneration),
                SQLValue(row.expected), .text(row.warnings.joined(separator: "\n")), .integer(try ensuredID(of: list)),
            ])
    }

    private func id(of list: ListKey) throws -> Int? {
        try database.int("SELECT id FROM walks WHERE account = ? AND stream = ? AND parent = ?", list.values)
    }

    /// Gives the list a row, if it has none yet.
    func ensuredID(of list: ListKey) throws -> Int {
        if let id = try id(of: list) { return id }
        try database.run(
            "INSERT INTO walks (account, stream, parent, parent_stream) VALUES (?, ?, ?, ?)",
            list.values + [SQLValue(list.parent?.stream)])
        return database.lastInsertedID
    }
}
