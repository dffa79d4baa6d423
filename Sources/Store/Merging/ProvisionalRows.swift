import SocialSyncJSON
import SocialSyncRecords
import SocialSyncSupport

/// Brings together the two copies of a record whose id an export lacks, whichever comes first.
///
/// If the export's comes first, its row is provisional: it has the id that the export gave, and a `match_key` such as
/// `handle=wren`. The first copy that has the same key and a true id takes the row over.
final class ProvisionalRows {
    private let kind: Kind
    private let network: String
    private let database: Database
    /// The fields that provisional rows go by. Nearly always there are none, and a copy then costs nothing here.
    private var awaitedFields: Set<MatchField> = []
    /// The fields for which the temporary table `match_keys` has the key of every row.
    private var indexedFields: Set<MatchField> = []

    init(_ kind: Kind, network: String, in database: Database) throws {
        self.kind = kind
        self.network = network
        self.database = database
        // It steps from one field's keys to the next's: `>` is the character after `=`.
        let next = try database.statement(
            "SELECT match_key FROM \(kind.table) WHERE network = ? AND match_key > ? ORDER BY match_key LIMIT 1")
        var floor = ""
        while let key = try next.firstRow([.text(network), .text(floor)], read: { $0["match_key"].text ?? "" }) {
            let name = key.cut(at: "=").before
            if let field = MatchField(name) { awaitedFields.insert(field) }
            floor = max(name + ">", key)
        }
    }

    // MARK: A copy without its true id

    /// The remote id of the row that the copy stands for. Nil if there is none, or the copy lacks the field.
    func remoteID(matching copy: Record, by field: MatchField) throws -> String? {
        guard let key = field.key(of: copy) else { return nil }
        if let row = try provisionalRow(key, type: copy.type) { return row.remoteID }
        try index(by: field)
        let query = try database.statement(
            "SELECT remote_id FROM temp.match_keys WHERE kind = ? AND network = ? AND type = ? AND match_key = ?")
        return try query.firstRow(indexKey(key, type: copy.type)) { $0["remote_id"].text ?? "" }
    }

    /// Call it for the new row of such a copy.
    func mark(_ id: Int, as copy: Record, by field: MatchField) throws {
        guard let key = field.key(of: copy) else { return }
        try database.run("UPDATE \(kind.table) SET match_key = ? WHERE id = ?", [.text(key), .integer(id)])
        awaitedFields.insert(field)
    }

    /// An index on every handle or attribute would slow each sync, so an import makes its own, once, outside the file.
    private func index(by field: MatchField) throws {
        guard indexedFields.insert(field).inserted else { return }
        try database.execute(
            script: """
                CREATE TEMP TABLE IF NOT EXISTS match_keys (
                  kind TEXT, network TEXT, type TEXT, match_key TEXT, remote_id TEXT,
                  PRIMARY KEY (kind, network, type, match_key)) WITHOUT ROWID
                """)
        let rows = try database.statement(
            """
            SELECT remote_id, \(kind == .item ? "type" : "''") AS type, \(field.column) AS value FROM \(kind.table)
            WHERE +network = ? AND \(field.column) IS NOT NULL AND match_key IS NULL ORDER BY id
            """)
        try rows.forEachRow([.text(network)]) { row in
            guard let key = field.key(in: row["value"].text) else { return }
            try addToIndex(key, type: row["type"].text ?? "", remoteID: row["remote_id"])
        }
    }

    /// A handle may have passed from one person to another, so the later row wins.
    private func addToIndex(_ key: String, type: String, remoteID: SQLValue) throws {
        try database.run(
            "INSERT OR REPLACE INTO temp.match_keys (kind, network, type, match_key, remote_id) VALUES (?, ?, ?, ?, ?)",
            indexKey(key, type: type) + [remoteID])
    }

    private func indexKey(_ key: String, type: String) -> [SQLValue] {
        [.text(kind.rawValue), .text(network), .text(type), .text(key)]
    }

    // MARK: A copy with its true id

    /// Gives the copy's id to the provisional row that stands for it. `ownID` is the row that has that id already, if
    /// any. Returns whether a row has been renamed or deleted.
    func settle(_ copy: Record, ownID: Int?, isImported: Bool) throws -> Bool {
        for field in indexedFields {
            guard let key = field.key(of: copy) else { continue }
            try addToIndex(key, type: copy.type, remoteID: .text(copy.remoteID))
        }
        guard !awaitedFields.isEmpty else { return false }
        if let ownID, !isImported {
            // The export's id has turned out to be the true one.
            try database.run(
                "UPDATE \(kind.table) SET match_key = NULL WHERE id = ? AND match_key IS NOT NULL", [.integer(ownID)])
        }
        for field in awaitedFields {
            guard let key = field.key(of: copy), let row = try provisionalRow(key, type: copy.type), row.id != ownID
            else { continue }
            try redirect(row, to: ownID ?? row.id, remoteID: copy.remoteID)
            return true
        }
        return false
    }

    private struct ProvisionalRow {
        let id: Int
        let remoteID: String
    }

    private func provisionalRow(_ key: String, type: String) throws -> ProvisionalRow? {
        let query = try database.statement(
            """
            SELECT id, remote_id FROM \(kind.table)
            WHERE network = ? AND match_key = ? AND \(kind == .item ? "type" : "''") = ?
            """)
        return try query.firstRow([.text(network), .text(key), .text(type)]) {
            ProvisionalRow(id: $0["id"].int ?? 0, remoteID: $0["remote_id"].text ?? "")
        }
    }

    /// The lists under an item go by its remote id.
    private func moveChildren(of row: ProvisionalRow, to remoteID: String) throws {
        let lists = try database.rows(
            """
            SELECT id FROM walks
            WHERE parent = ? AND (account, parent_stream) IN (SELECT account, stream FROM entries WHERE item_id = ?)
            """, [.text(row.remoteID), .integer(row.id)]
        ) { $0["id"] }
        for list in lists {
            let values = [.text(remoteID), list]
            try database.run("UPDATE OR IGNORE walks SET parent = ? WHERE id = ?", values)
            guard database.changes > 0 else { continue }
            try database.run("UPDATE entries SET parent = ? WHERE walk_id = ? AND removed_at IS NULL", values)
        }
    }

    /// Makes all that led to the provisional row lead to the row `id`, which may be the same one under its true id.
    private func redirect(_ row: ProvisionalRow, to id: Int, remoteID: String) throws {
        let ids: [SQLValue] = [.integer(row.id), .integer(id)]
        let remoteIDs: [SQLValue] = [.text(row.remoteID), .text(remoteID)]
        if kind == .item { try moveChildren(of: row, to: remoteID) }
        // Where a list has both, the provisional row's entry is left to go with it.
        try database.run(
            """
            UPDATE OR IGNORE entries SET \(kind.rawValue)_id = ?2, key = CASE key WHEN ?3 THEN ?4 ELSE key END
            WHERE \(kind.rawValue)_id = ?1
            """, ids + remoteIDs)
        if kind == .post {
            try database.run(
                "UPDATE posts SET reply_to_remote_id = ?2 WHERE reply_to_remote_id = ?1 AND +network = ?3",
                remoteIDs + [.text(network)])
        }
        guard id != row.id else {
            return try database.run(
                "UPDATE \(kind.table) SET remote_id = ?, match_key = NULL WHERE id = ?",
                [.text(remoteID), .integer(id)])
        }
        for link in Kind.post.columns where link.content == .reference(kind) {
            try database.run("UPDATE posts SET \(link.name) = ?2 WHERE \(link.name) = ?1", ids)
        }
        if kind == .person { try database.run("UPDATE accounts SET person_id = ?2 WHERE person_id = ?1", ids) }
        try database.run("DELETE FROM \(kind.table) WHERE id = ?", [.integer(row.id)])
        database.noteDeletion()
    }
}

extension MatchField {
    /// What the column `match_key` holds for this record. Nil if it lacks the field.
    package func key(of record: Record) -> String? { key(in: record[column]) }

    /// `text` is what `column` holds. No provider tells two handles apart by their letter case.
    func key(in text: String?) -> String? {
        guard let text else { return nil }
        guard case .attribute(let name) = self else { return "\(self)=\(self == .handle ? text.lowercased() : text)" }
        guard let value = (try? JSONNode(parsing: text.bytes))?[name]?.text else { return nil }
        return "\(self)=\(value)"
    }
}

extension Database {
    func remoteID(of kind: Kind, _ id: Int) throws -> String {
        let query = try statement("SELECT remote_id FROM \(kind.table) WHERE id = ?")
        return try query.firstRow([.integer(id)]) { $0["remote_id"].text ?? "" } ?? ""
    }

    /// Where a `match` has found the row `id` of the post that `copy` answers, the link goes by that row's remote id.
    func resolveReply(of copy: Record, to id: Int, in values: inout [SQLValue?]) throws {
        guard let answered = copy.details.answered, answered.match != nil,
            let index = copy.kind.columns.firstIndex(where: { $0.key == "reply_to_remote_id" }),
            values[index]?.text == answered.remoteID
        else { return }
        values[index] = .text(try remoteID(of: .post, id))
    }
}
