import SocialSyncRecords
import SocialSyncSupport

/// One list that is walked: a stream's, or that of one entry of its parent.
package struct WalkedList: Sendable {
    package let account: String
    package let stream: String
    package let role: String
    package let network: String
    package let parent: (stream: String, remoteID: String)?
    /// Nil until its first page is stored.
    package var id: Int?

    package init(account: String, stream: String, role: String, network: String, parent: (String, String)?) {
        (self.account, self.stream, self.role, self.network, self.parent) = (account, stream, role, network, parent)
    }

    var key: [SQLValue] { [.text(account), .text(stream), .text(parent?.remoteID ?? "")] }
}

extension Store {
    /// For each key, the last pass that saw it; nil if it is not in the list.
    package func passes(of keys: [String?], in list: WalkedList) throws -> [Int?] {
        guard let id = list.id else { return keys.map { _ in nil } }
        let find = try database.statement(
            "SELECT pass FROM entries WHERE walk_id = ? AND key = ? AND removed_at IS NULL")
        return try keys.map { key in
            try key.flatMap { try find.firstRow([.integer(id), .text($0)]) { $0[0].int ?? 0 } }
        }
    }

    /// Stores entries and their records, and returns how many entries are new. Where nothing goes by the pass that
    /// last saw an entry, `tracksPasses` can be off, and an unchanged entry is then not written at all.
    package func save(_ entries: [Entry], in list: WalkedList, pass: Int, tracksPasses: Bool, now: String) throws -> Int
    {
        let find = try database.statement(
            """
            SELECT id, pass, missed_at, first_seen_at, post_id, person_id, item_id, added_at, at, attributes, version
            FROM entries WHERE walk_id = ? AND key = ? AND removed_at IS NULL
            """)
        let insert = try database.statement(
            """
            INSERT INTO entries (id, post_id, person_id, item_id, added_at, at, attributes, version,
              account, stream, role, parent, first_seen_at, walk_id, pass, key)
            VALUES (\(RowID.next(in: "entries")), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
            """)
        let place: [SQLValue] = [
            .text(list.account), .text(list.stream), .text(list.role), SQLValue(list.parent?.remoteID), .text(now),
            SQLValue(list.id), .integer(pass),
        ]
        var (added, lastWasNew) = (0, false)
        for entry in entries {
            let (id, kind) = (try save(entry.record, network: list.network, now: now), entry.record.kind)
            let time = entry.addedAt ?? entry.record["created_at"]
            var contents: [SQLValue] = [
                SQLValue(kind == .post ? id : nil), SQLValue(kind == .person ? id : nil),
                SQLValue(kind == .item ? id : nil), SQLValue(entry.addedAt), .text(time ?? now),
                SQLValue(entry.attributes), SQLValue(entry.version),
            ]
            func lookUp() throws -> [SQLValue]? {
                try find.firstRow([SQLValue(list.id), .text(entry.key)], read: \.values)
            }
            // New entries come in runs, so after one the next is inserted without looking first.
            var found = lastWasNew ? nil : try lookUp()
            if found == nil {
                try insert.run(contents + place + [.text(entry.key)])
                if database.changes == 0 { found = try lookUp() }
            }
            lastWasNew = found == nil
            guard let old = found else {
                added += 1
                continue
            }
            // A copy that does not tell the time, such as a tombstone, leaves the entry where it stands.
            if time == nil { contents[4] = old[8] }
            if !old[4...].elementsEqual(contents) {
                try database.run(
                    """
                    UPDATE entries SET post_id = ?, person_id = ?, item_id = ?, added_at = ?, at = ?, attributes = ?,
                      version = ? WHERE id = ?
                    """, contents + [old[0]])
            }
            if !old[2].isNull || (tracksPasses && (old[1].int ?? 0) < pass) {
                try noteSeen(entry.key, in: list, pass: pass)
            }
        }
        if added > 0 {
            try database.run(
                "UPDATE walks SET entry_count = entry_count + ? WHERE id = ?", [.integer(added), SQLValue(list.id)])
        }
        return added
    }

    /// The provider still lists this key, even if its record could not be stored.
    package func noteSeen(_ key: String, in list: WalkedList, pass: Int) throws {
        try database.run(
            "UPDATE entries SET pass = max(pass, ?), missed_at = NULL WHERE walk_id = ? AND key = ? AND removed_at IS NULL",
            [.integer(pass), SQLValue(list.id), .text(key)])
    }

    package func save(_ reject: Reject, in list: WalkedList, now: String) throws {
        try database.run(
            "INSERT OR IGNORE INTO rejects VALUES (?, ?, ?, ?, ?, ?)",
            [
                .text(list.account), .text(list.stream), .text(reject.reason), .text(now), .integer(reject.digest),
                reject.raw.map(SQLValue.utf8) ?? .null,
            ])
    }

    /// The remote ids of a stream's entries, for its children to run on. One that has gone missing is left out.
    package func parents(account: String, stream: String) throws -> [(remoteID: String, version: String?)] {
        try database.rows(
            """
            SELECT \(Self.remoteID), max(e.version) FROM \(Self.entriesOfStream)
              AND e.removed_at IS NULL AND e.missed_at IS NULL AND e.pass >= w.first_pass
            GROUP BY 1 ORDER BY min(e.id)
            """, [.text(account), .text(stream)]
        ) { ($0[0].text ?? "", $0[1].text) }
    }

    static let remoteID = """
        coalesce((SELECT remote_id FROM items WHERE id = e.item_id), (SELECT remote_id FROM posts WHERE id = e.post_id),
          (SELECT remote_id FROM people WHERE id = e.person_id))
        """
    static let entriesOfStream = "walks w JOIN entries e ON e.walk_id = w.id WHERE w.account = ?1 AND w.stream = ?2"
}
