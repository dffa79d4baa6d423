import SocialSyncRecords
import SocialSyncSupport

/// Writes entries, with their records, into one list. It needs no walk, login or request, only the caller's transaction.
package struct EntryWriter {
    /// The columns of an entry that may change, in the order that the statements here bind them.
    private static let contents = ["post_id", "person_id", "item_id", "added_at", "at", "attributes", "version"]
    /// Its parameters are the list's id and a slot of its `KeyIndex`.
    static let isInSlot = "walk_id = ?1 AND \(KeyIndex.slot) = ?2 AND removed_at IS NULL"
    private static let findSQL = """
        SELECT id, pass, missed_at, ranks IS NOT NULL AS is_ranked, \(contents.joined(separator: ", "))
        FROM entries WHERE \(isInSlot)
        """
    private static let insertSQL = """
        INSERT INTO entries (id, \(contents.joined(separator: ", ")),
          account, stream, role, parent, first_seen_at, walk_id, pass, by_record, key)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
        """
    private static let noteSeenSQL = "UPDATE entries SET pass = max(pass, ?3), missed_at = NULL WHERE \(isInSlot)"
    private static let updateSQL =
        "UPDATE entries SET (\(contents.joined(separator: ", "))) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?"

    private struct StoredEntry {
        let id: SQLValue
        let generation: Int
        let isMissed: Bool
        /// Some of its values came from an export.
        let isRanked: Bool
        let time: SQLValue
        let contents: [SQLValue]
    }

    let store: Store
    let list: ListKey
    let listID: Int
    /// The walk from the top of the list that these entries were seen by.
    let generation: Int
    let now: String
    let role: String
    let network: String
    let rowIDs: RowIDs
    let keyIndex: KeyIndex
    private let find: Statement

    var database: Database { store.database }

    package init(store: Store, list: ListKey, role: String, network: String, generation: Int, now: Instant) throws {
        self.store = store
        self.list = list
        self.role = role
        self.network = network
        self.generation = generation
        self.now = now.description
        listID = try store.ensuredID(of: list)
        rowIDs = try RowIDs(of: "entries", in: store.database)
        keyIndex = try KeyIndex(ofList: listID, in: store.database)
        find = try store.database.statement(Self.findSQL)
    }

    /// Returns how many entries are new. Where nothing goes by the generation that last saw an entry, `notesSightings`
    /// can be off, and an unchanged entry is then not written at all.
    package func save(_ entries: [Entry], notesSightings: Bool) throws -> Int {
        try keyIndex.prepare(for: entries, network: network)
        try fitCache(to: entries.map(\.key))
        try adoptImported(among: entries)
        let insert = try database.statement(Self.insertSQL)
        let place: [SQLValue] = [
            .text(list.account), .text(list.stream), .text(role), SQLValue(list.parent?.remoteID), .text(now),
            .integer(listID), .integer(generation), SQLValue(keyIndex.isByRecord ? 1 : nil),
        ]
        var added = 0
        var lastWasNew = false
        for entry in entries {
            let recordID = try store.save(entry.record, network: network, now: now)
            let slot = keyIndex.slot(of: entry, recordID: recordID)
            // New entries come in runs, so after one the next is inserted without looking first.
            var stored = lastWasNew ? nil : try storedEntry(in: slot)
            if stored == nil {
                let id = try rowIDs.next()
                try insert.run { values in
                    values.add(id)
                    values.add(contents(of: entry, recordID: recordID, fallbackTime: .text(now)))
                    values.add(place)
                    values.add(.text(entry.key))
                }
                if database.changes == 0 { stored = try storedEntry(in: slot) }
            }
            lastWasNew = stored == nil
            guard let stored else {
                added += 1
                continue
            }
            try update(stored, by: entry, recordID: recordID)
            let isFirstSighting = stored.generation <= Unseen.removable
            if stored.isMissed || isFirstSighting || (notesSightings && stored.generation < generation) {
                try noteSeen(slot)
            }
        }
        try noteAdded(added)
        return added
    }

    /// Keys in order lie together in an index. Scattered ones each need another page of it, which is read again and again
    /// unless the cache holds them all.
    private func fitCache(to keys: [String]) throws {
        let rises = zip(keys, keys.dropFirst()).count { $0 < $1 }
        guard min(rises, keys.count - 1 - rises) > keys.count / 4, let key = keys.first else { return }
        // A cell has some 12 bytes besides its key, and a page is two thirds full.
        let indexBytes = try count() * (key.utf8.count + 12) * 3 / 2
        try database.checkpointing?.makeRoom(forIndexBytes: keyIndex.isByRecord ? indexBytes : 2 * indexBytes)
    }

    func noteAdded(_ count: Int) throws {
        guard count > 0 else { return }
        try database.run(
            "UPDATE walks SET entry_count = entry_count + ? WHERE id = ?", [.integer(count), .integer(listID)])
    }

    private func update(_ stored: StoredEntry, by entry: Entry, recordID: Int) throws {
        if stored.isRanked { return try merge(entry, recordID: recordID, intoImported: stored.id) }
        var contents = contents(of: entry, recordID: recordID, fallbackTime: stored.time)
        // A tombstone tells less than the copy before it, and must not erase what that told of the entry.
        if entry.record.isTombstone { contents = zip(contents, stored.contents).map { $0.isNull ? $1 : $0 } }
        if contents != stored.contents { try database.run(Self.updateSQL, contents + [stored.id]) }
    }

    /// Stores the records alone. They were fetched for the sake of another, and are in no list.
    package func save(context records: [Record]) throws {
        for record in records { _ = try store.save(record, network: network, now: now) }
    }

    /// Keeps a record that would not map. If it has a `key`, the provider still lists that entry.
    package func save(_ reject: Reject, key: String?) throws {
        try database.run(
            """
            INSERT INTO rejects (account, stream, reason, first_seen_at, digest, raw, last_walk_id, last_pass)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (account, stream, digest) DO UPDATE
            SET last_walk_id = excluded.last_walk_id, last_pass = excluded.last_pass, cleared_at = NULL
            """,
            [
                .text(list.account), .text(list.stream), .text(reject.reason), .text(now), .integer(reject.digest),
                reject.raw.map(SQLValue.utf8) ?? .null, .integer(listID), .integer(generation),
            ])
        if let key { try noteSeen(keyIndex.slot(of: key)) }
    }

    /// After a walk of the whole list. The rows stay, since one that is no longer listed has no other copy.
    package func clearOldRejects() throws {
        try database.run(
            "UPDATE rejects SET cleared_at = ? WHERE last_walk_id = ? AND last_pass < ? AND cleared_at IS NULL",
            [.text(now), .integer(listID), .integer(generation)])
    }

    /// How many entries the list has that are not removed.
    package func count() throws -> Int {
        try database.int("SELECT entry_count FROM walks WHERE id = ?", [.integer(listID)]) ?? 0
    }

    /// `fallbackTime` is for a copy that tells no time.
    private func contents(of entry: Entry, recordID: Int, fallbackTime: SQLValue) -> [SQLValue] {
        let kind = entry.record.kind
        let time = entry.addedAt ?? entry.record["created_at"]
        return [
            SQLValue(kind == .post ? recordID : nil), SQLValue(kind == .person ? recordID : nil),
            SQLValue(kind == .item ? recordID : nil), SQLValue(entry.addedAt), time.map(SQLValue.text) ?? fallbackTime,
            SQLValue(entry.attributes), SQLValue(entry.version),
        ]
    }

    private func storedEntry(in slot: SQLValue) throws -> StoredEntry? {
        try find.firstRow([.integer(listID), slot]) { row in
            StoredEntry(
                id: row["id"], generation: row["pass"].int ?? 0, isMissed: !row["missed_at"].isNull,
                isRanked: row["is_ranked"].int == 1,
                time: row["at"], contents: Self.contents.map { row[$0] })
        }
    }

    private func noteSeen(_ slot: SQLValue) throws {
        try database.run(Self.noteSeenSQL, [.integer(listID), slot, .integer(generation)])
    }
}
