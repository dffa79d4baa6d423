import SocialSyncRecords
import SocialSyncSupport

/// What a sync does with the entries that an import has put in its list.
extension EntryWriter {
    /// The generation of an imported entry that no sync has seen. Those of a walk begin at 1, so no walk takes such an
    /// entry for one that it has covered, and stops at it.
    enum Unseen {
        /// A sync would list it under the same key, so a whole walk of a collection can tell that it has gone.
        static let removable = 0
        /// A sync may list it in a form that is not recognized, so its absence tells nothing.
        static let exempt = -1
    }

    /// How many of the list's entries a sync has seen. An export also has what has been deleted since, so its entries
    /// would hide a shortfall against the provider's figure.
    package func listedCount() throws -> Int {
        let unseen = "SELECT count(*) FROM entries WHERE walk_id = ? AND pass <= 0 AND removed_at IS NULL"
        return try count() - (database.int(unseen, [.integer(listID)]) ?? 0)
    }

    /// Gives each imported entry that one of these stands for that one's key, so that `save` finds it.
    func adoptImported(among entries: [Entry]) throws {
        let isUnpaired = "walk_id = ? AND pair_within IS NOT NULL"
        guard try database.int("SELECT 1 FROM entries WHERE \(isUnpaired)", [.integer(listID)]) != nil else { return }
        let unpaired = try database.statement(
            """
            SELECT id, key, at, pair_within FROM entries
            WHERE \(isUnpaired) AND coalesce(post_id, person_id, item_id) = ? AND removed_at IS NULL
            """)
        var pairing = Pairing()
        var keys: Set<String> = []
        for (index, entry) in entries.enumerated() where keys.insert(entry.key).inserted {
            let ownKey: [SQLValue] = [.integer(listID), try keyIndex.slot(of: entry.key)]
            guard try database.int("SELECT 1 FROM entries WHERE \(Self.isInSlot)", ownKey) == nil else {
                // The export's key may happen to be the API's too, and no other entry may then claim that one.
                try database.run(
                    "UPDATE entries SET pair_within = NULL WHERE \(Self.isInSlot) AND pair_within IS NOT NULL", ownKey)
                continue
            }
            let recordID = try store.save(entry.record, network: network, now: now)
            let time = entry.addedAt.flatMap(Instant.init(parsing:))
            pairing.add(arrival: Pairing.Party(id: index, key: entry.key, time: time), of: recordID)
            guard !pairing.hasStored(of: recordID) else { continue }
            try unpaired.forEachRow([.integer(listID), .integer(recordID)]) { row in
                var party = Pairing.Party(id: row["id"].int ?? 0, key: row["key"].text ?? "", time: row["at"].instant)
                party.reach = row["pair_within"].int ?? 0
                pairing.add(stored: party, of: recordID)
            }
        }
        for (index, id) in pairing.pairs() {
            try database.run(
                "UPDATE OR IGNORE entries SET export_key = key, key = ?, pair_within = NULL WHERE id = ?",
                [.text(entries[index].key), .integer(id)])
        }
    }

    /// For a stored entry that has values of an export's, which the API's copy must not clear.
    func merge(_ entry: Entry, recordID: Int, intoImported id: SQLValue) throws {
        let query = try database.statement("SELECT \(EntryValues.columns) FROM entries WHERE id = ?")
        guard let stored = try query.firstRow([id], read: EntryValues.init) else { return }
        let merged = stored.merging(entry, from: nil)
        let time = SQLValue(merged.addedAt.text ?? entry.record["created_at"])
        let columns = "\(EntryValues.columns), at, post_id, person_id, item_id"
        let values = "?1, ?2, ?3, ?4, coalesce(?5, at), ?6, ?7, ?8"
        try database.run(
            "UPDATE entries SET (\(columns)) = (\(values)) WHERE id = ?9 AND (\(columns)) IS NOT (\(values))",
            merged.values + [time] + entry.links(to: recordID) + [id])
    }
}

extension Entry {
    /// Its `post_id`, `person_id` and `item_id`.
    fileprivate func links(to recordID: Int) -> [SQLValue] {
        let kind = record.kind
        return [
            SQLValue(kind == .post ? recordID : nil), SQLValue(kind == .person ? recordID : nil),
            SQLValue(kind == .item ? recordID : nil),
        ]
    }
}
