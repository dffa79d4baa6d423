/// What becomes of the entries that a whole walk of their list did not see.
extension EntryWriter {
    /// An entry that has been marked as removed, which the lists of its child streams follow.
    private struct Removal {
        let remoteID: SQLValue
        let time: SQLValue
    }

    /// Ends a complete walk: an entry that it missed is noted, and one that two in a row have missed is removed.
    package func settleMisses(firstGeneration: Int) throws -> (removed: Int, unconfirmed: Int) {
        let missed = "walk_id = ?1 AND removed_at IS NULL AND pass < ?2 AND pass >= ?3"
        let values = [SQLValue.integer(listID), .integer(generation), .integer(firstGeneration)]
        let removals = try database.rows(
            "SELECT \(Store.remoteID) AS remote_id, missed_at FROM entries e WHERE \(missed) AND missed_at IS NOT NULL",
            values
        ) { Removal(remoteID: $0["remote_id"], time: $0["missed_at"]) }
        try database.run("UPDATE entries SET removed_at = missed_at WHERE \(missed) AND missed_at IS NOT NULL", values)
        try database.run(
            "UPDATE walks SET entry_count = entry_count - ?, filled_at = coalesce(filled_at, ?) WHERE id = ?",
            [.integer(removals.count), .text(now), .integer(listID)])
        try database.run("UPDATE entries SET missed_at = ?4 WHERE \(missed)", values + [.text(now)])
        let unconfirmed = database.changes
        return (removals.count + (try removeChildren(of: removals, in: list.stream)), unconfirmed)
    }

    /// Returns how many entries went with these entries of `stream`.
    private func removeChildren(of removals: [Removal], in stream: String) throws -> Int {
        guard !removals.isEmpty else { return 0 }
        let times = Dictionary(removals.map { ($0.remoteID.bytes, $0.time) }) { first, _ in first }
        // One record may stand in the parent stream twice, and keeps its lists for as long as either entry stays.
        let orphans = try database.rows(
            """
            SELECT id, stream, parent FROM walks WHERE account = ?1 AND parent_stream = ?2 AND parent NOT IN (
              SELECT coalesce(\(Store.remoteID), '') FROM walks w JOIN entries e ON e.walk_id = w.id
              WHERE w.account = ?1 AND w.stream = ?2 AND e.removed_at IS NULL)
            """, [.text(list.account), .text(stream)]
        ) { (id: $0["id"], stream: $0["stream"].text ?? "", parent: $0["parent"].bytes) }
        var removalsByStream: [String: [Removal]] = [:]
        for orphan in orphans {
            guard let time = times[orphan.parent] else { continue }
            removalsByStream[orphan.stream, default: []] += try removeAll(inList: orphan.id, at: time)
        }
        return try removalsByStream.reduce(0) { $0 + $1.value.count + (try removeChildren(of: $1.value, in: $1.key)) }
    }

    private func removeAll(inList id: SQLValue, at time: SQLValue) throws -> [Removal] {
        let live = "walk_id = ?1 AND removed_at IS NULL"
        let removals = try database.rows("SELECT \(Store.remoteID) AS remote_id FROM entries e WHERE \(live)", [id]) {
            Removal(remoteID: $0["remote_id"], time: time)
        }
        try database.run("UPDATE entries SET removed_at = ?2 WHERE \(live)", [id, time])
        try database.run(
            "UPDATE walks SET entry_count = 0, open_gaps = 0, first_pass = 0, state = NULL WHERE id = ?", [id])
        return removals
    }
}

extension SQLValue {
    /// Ids are the same only if their bytes are, whereas Swift's strings compare by what they spell.
    fileprivate var bytes: [UInt8] { Array((text ?? "").utf8) }
}
