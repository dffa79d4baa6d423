import SocialSyncSupport

extension Store {
    /// Ends a complete walk of a collection: an entry that it missed is noted, and one missed twice running is removed.
    package func settleMisses(in list: WalkedList, pass: Int, now: String) throws -> (removed: Int, unconfirmed: Int) {
        let missed = """
            walk_id = ?1 AND removed_at IS NULL AND pass < ?2 AND pass >= (SELECT first_pass FROM walks WHERE id = ?1)
            """
        let values = [SQLValue(list.id), .integer(pass)]
        let gone = try database.rows(
            "SELECT \(Self.remoteID), missed_at FROM entries e WHERE \(missed) AND missed_at IS NOT NULL", values,
            read: \.values)
        try database.run("UPDATE entries SET removed_at = missed_at WHERE \(missed) AND missed_at IS NOT NULL", values)
        try database.run(
            "UPDATE walks SET entry_count = entry_count - ?, filled_at = coalesce(filled_at, ?) WHERE id = ?",
            [.integer(gone.count), .text(now), values[0]])
        try database.run("UPDATE entries SET missed_at = ?3 WHERE \(missed)", values + [.text(now)])
        let unconfirmed = database.changes
        return (gone.count + (try removeChildren(of: gone, account: list.account, stream: list.stream)), unconfirmed)
    }

    /// `parents` are remote ids, each with the time of its removal. Returns how many entries went with them.
    private func removeChildren(of parents: [[SQLValue]], account: String, stream: String) throws -> Int {
        var removed = 0
        for parent in parents {
            let key = [SQLValue.text(account), .text(stream), parent[0]]
            let walks = try database.rows(
                """
                SELECT id, stream FROM walks WHERE account = ?1 AND parent_stream = ?2 AND parent = ?3 AND NOT EXISTS (
                  SELECT 1 FROM \(Self.entriesOfStream) AND e.removed_at IS NULL AND \(Self.remoteID) = ?3)
                """, key, read: \.values)
            for walk in walks {
                let live = "walk_id = ?1 AND removed_at IS NULL"
                let gone = try database.rows(
                    "SELECT \(Self.remoteID), ?2 FROM entries e WHERE \(live)", [walk[0], parent[1]], read: \.values)
                try database.run("UPDATE entries SET removed_at = ?2 WHERE \(live)", [walk[0], parent[1]])
                try database.run(
                    "UPDATE walks SET entry_count = 0, open_gaps = 0, first_pass = 0, state = NULL WHERE id = ?",
                    [walk[0]])
                removed += gone.count + (try removeChildren(of: gone, account: account, stream: walk[1].text ?? ""))
            }
        }
        return removed
    }
}
