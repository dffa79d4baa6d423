/// The order of a timeline's entries, kept only where it has removals.
///
/// Providers cap their timelines, so an entry that a full walk misses may only have fallen off the end. It counts as
/// missing only if it lay above an entry that the walk still saw, and neither ids nor times need tell that: likes are in
/// the order of liking. So each entry has a place, which is higher the newer its generation and the earlier it came.
extension EntryWriter {
    /// The lowest entry that this walk and the one before it both saw.
    struct Bottom {
        /// As the earlier walk had it.
        var place = SQLValue.null
        /// Null unless the list is in the order of its entries' times.
        var time = SQLValue.null
    }

    private static let placesPerGeneration = 1 << 32

    /// Every place of this generation is above this one.
    private var lowestPlace: Int { (generation - 1) * Self.placesPerGeneration }

    /// `keys` are those of a page that begins `depth` records into its walk. A poll places only what is new to the
    /// order, since it does not see enough of the list to move the rest.
    package func place(_ keys: [String?], depth: Int, isFullWalk: Bool) throws {
        let update = try database.statement(
            """
            UPDATE entries SET place = ?3,
              earlier_place = CASE WHEN place > ?4 AND place <= ?4 + \(Self.placesPerGeneration) THEN earlier_place ELSE place END
            WHERE walk_id = ?1 AND key = ?2 AND removed_at IS NULL AND (?5 OR place IS NULL)
            """)
        for (offset, key) in keys.enumerated() {
            guard let key else { continue }
            let place = lowestPlace + Self.placesPerGeneration - depth - offset
            try update.run([
                .integer(listID), .text(key), .integer(place), .integer(lowestPlace), .integer(isFullWalk ? 1 : 0),
            ])
        }
    }

    func bottom(isInTimeOrder: Bool) throws -> Bottom {
        let query = try database.statement(
            """
            SELECT earlier_place, nullif(at, first_seen_at) AS time FROM entries
            WHERE walk_id = ?1 AND removed_at IS NULL AND place > ?2 AND place <= ?2 + \(Self.placesPerGeneration)
            ORDER BY earlier_place IS NULL, place LIMIT 1
            """)
        let bottom = try query.firstRow([.integer(listID), .integer(lowestPlace)]) {
            Bottom(place: $0["earlier_place"], time: isInTimeOrder ? $0["time"] : .null)
        }
        return bottom ?? Bottom()
    }

    /// The walk has given new places to all that it saw. Each entry that it missed takes the new place of the one that
    /// was next below it, so that the next walk can tell whether it still lies above the bottom.
    func carryPlacesOfMisses() throws {
        var placeBelow = 0
        var moves: [[SQLValue]] = []
        try database.statement(
            """
            SELECT id, place, missed_at IS NOT NULL AS is_missed,
              CASE WHEN missed_at IS NULL THEN earlier_place ELSE place END AS old_place
            FROM entries WHERE walk_id = ?1 AND removed_at IS NULL AND old_place IS NOT NULL
              AND (missed_at IS NOT NULL OR place > ?2)
            ORDER BY old_place, is_missed
            """
        ).forEachRow([.integer(listID), .integer(lowestPlace)]) { row in
            if row["is_missed"].int == 1 {
                moves.append([.integer(placeBelow), row["id"]])
            } else {
                placeBelow = row["place"].int ?? 0
            }
        }
        for move in moves { try database.run("UPDATE entries SET place = ? WHERE id = ?", move) }
    }
}
