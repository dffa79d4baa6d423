/// The order of a timeline's entries, kept only where it has removals.
///
/// Providers cap their timelines, so an entry that a full walk misses may only have fallen off the end. It counts as
/// missing only if it lay above an entry that the walk still saw, and neither ids nor times need tell that: likes are in
/// the order of liking. So each entry has a `place`, which is higher the newer its generation and the earlier it came.
/// A full walk notes its own order in `seen_place`, which replaces the old one only once that walk is complete.
extension EntryWriter {
    /// The lowest entry that this walk saw, and that was stored before it.
    struct Bottom {
        var place = SQLValue.null
        /// Null unless the list is in the order of its entries' times.
        var time = SQLValue.null
    }

    private static let placesPerGeneration = 1 << 32
    private static let isSeen = "coalesce(seen_place > ?2 AND seen_place <= ?2 + \(placesPerGeneration), 0)"

    /// Every place of this generation is above this one.
    private var lowestPlace: Int { (generation - 1) * Self.placesPerGeneration }

    /// For the row that comes after `depth` others in this generation's walk.
    private func place(atDepth depth: Int) -> Int { lowestPlace + Self.placesPerGeneration - depth }

    /// `keys` are those of a page that begins `depth` records into its walk. If that is above all that is stored, the
    /// entries that are new to the order can have their places at once.
    package func place(_ keys: [String?], depth: Int, isFullWalk: Bool, isAboveStored: Bool) throws {
        let update = try database.statement(
            """
            UPDATE entries SET seen_place = coalesce(?3, seen_place), place = coalesce(place, ?4)
            WHERE \(Self.isInSlot) AND (?3 IS NOT NULL OR place IS NULL)
            """)
        for (offset, key) in keys.enumerated() {
            guard let key else { continue }
            let place = place(atDepth: depth + offset)
            try update.run([
                .integer(listID), keyIndex.slot(of: key), SQLValue(isFullWalk ? place : nil),
                SQLValue(isAboveStored ? place : nil),
            ])
        }
    }

    /// For a poll that goes on as a full walk. It has noted no order so far, and what it has seen would sink below what
    /// it sees next.
    package func placePolledEntriesOnTop() throws {
        let polled = try database.rows(
            "SELECT id FROM entries WHERE walk_id = ? AND removed_at IS NULL AND pass = ? ORDER BY place DESC",
            [.integer(listID), .integer(generation)]
        ) { $0["id"] }
        for (depth, id) in polled.enumerated() {
            try database.run("UPDATE entries SET seen_place = ? WHERE id = ?", [.integer(place(atDepth: depth)), id])
        }
    }

    func bottom(isInTimeOrder: Bool) throws -> Bottom {
        let query = try database.statement(
            """
            SELECT place, nullif(at, first_seen_at) AS time FROM entries
            WHERE walk_id = ?1 AND removed_at IS NULL AND \(Self.isSeen)
            ORDER BY place IS NULL, seen_place LIMIT 1
            """)
        let bottom = try query.firstRow([.integer(listID), .integer(lowestPlace)]) {
            Bottom(place: $0["place"], time: isInTimeOrder ? $0["time"] : .null)
        }
        return bottom ?? Bottom()
    }

    /// Makes the walk's order the list's. An entry that it did not see takes the new place of the one that was next below
    /// it, so that the next walk can tell whether it still lies above the bottom.
    func adoptPlaces() throws {
        let values = [SQLValue.integer(listID), .integer(lowestPlace)]
        var placeBelow: Int?
        var unseen: [SQLValue] = []
        var moves: [[SQLValue]] = []
        func settleUnseen(under placeAbove: Int?) {
            // The entry below may have moved to the top, and must not take its neighbours along.
            if let placeBelow {
                let place = placeAbove.map { min(placeBelow, $0 - 1) } ?? placeBelow
                moves += unseen.map { [.integer(place), $0] }
            }
            unseen = []
        }
        try database.statement(
            """
            SELECT id, seen_place, \(Self.isSeen) AS is_seen FROM entries
            WHERE walk_id = ?1 AND removed_at IS NULL AND place <= ?2 ORDER BY place, is_seen DESC
            """
        ).forEachRow(values) { row in
            if row["is_seen"].int == 1 {
                settleUnseen(under: row["seen_place"].int)
                placeBelow = row["seen_place"].int
            } else {
                unseen.append(row["id"])
            }
        }
        settleUnseen(under: nil)
        for move in moves { try database.run("UPDATE entries SET place = ? WHERE id = ?", move) }
        try database.run(
            "UPDATE entries SET place = seen_place WHERE walk_id = ?1 AND removed_at IS NULL AND \(Self.isSeen)", values
        )
    }
}
