import SocialSyncRecords
import SocialSyncSupport

/// Writes an export's entries, with their records, into one list, inside the caller's transaction.
///
/// It removes nothing, clears nothing, and leaves the state of the list's walk alone.
package final class EntryImporter {
    package enum Standing {
        case added
        /// It was stored before this import began.
        case known
        /// This very import has had it already.
        case repeated
    }

    /// What became of one entry.
    package struct Outcome {
        /// The id of its record's row.
        package let recordID: Int
        /// That row's remote id, which is not the export's own where the shape's `match` has found it.
        package let remoteID: String
        package fileprivate(set) var standing = Standing.known
    }

    /// An entry whose record has been stored.
    private struct Arrival {
        let entry: Entry
        let key: String
        let recordID: Int
    }

    private let writer: EntryWriter
    private let database: Database
    private let export: ExportStamp
    /// As it is stored. Nil if the export tells no time.
    private let madeAt: String?
    private let ranks: SQLValue
    private let earlier: EarlierEntries
    /// When the list was first seen whole.
    private let filledAt: String?
    /// Whether the list has entries that only a second look would find: removed ones, or ones under another key.
    private let hasHiddenEntries: Bool
    /// The entries that were there before, and that none of this export's has been paired with yet.
    private var pairing: Pairing?
    private var inserting: [Kind: Statement] = [:]

    /// All the lists of one import share `earlier`.
    package init(
        store: Store, list: ListKey, role: String, network: String, export: ExportStamp, earlier: EarlierEntries,
        now: Instant
    ) throws {
        self.earlier = earlier
        writer = try EntryWriter(
            store: store, list: list, role: role, network: network, generation: EntryWriter.Unseen.removable, now: now)
        database = store.database
        self.export = export
        madeAt = export.madeAt?.description
        ranks = .text(Ranks(.exported(export)).stored)
        let listID = [SQLValue.integer(writer.listID)]
        filledAt = try database.rows("SELECT filled_at FROM walks WHERE id = ?", listID) { $0[0].text }.first ?? nil
        let hidden = """
            SELECT 1 FROM entries WHERE walk_id = ?1 AND removed_at IS NOT NULL
            UNION ALL SELECT 1 FROM entries WHERE walk_id = ?1 AND export_key IS NOT NULL
            """
        hasHiddenEntries = try database.int(hidden, listID) != nil
    }

    /// Gives an outcome for each entry, in their order.
    package func save(_ entries: [Entry]) throws -> [Outcome] {
        // A record that an export brings may yet change its remote id, and its entry the key.
        try writer.keyIndex.fileByKey()
        var outcomes: [Outcome] = []
        var unpaired: [Int: Arrival] = [:]
        for (index, entry) in entries.enumerated() {
            let record = entry.record
            let recordID = try writer.store.save(record, network: writer.network, now: writer.now, from: export)
            let remoteID = record.match == nil ? record.remoteID : try database.remoteID(of: record.kind, recordID)
            let arrival = Arrival(
                entry: entry, key: entry.key == record.remoteID ? remoteID : entry.key, recordID: recordID)
            outcomes.append(Outcome(recordID: recordID, remoteID: remoteID))
            if let match = entry.match {
                if let standing = try mergeIfKnown(arrival, by: match, at: index) {
                    outcomes[index].standing = standing
                } else {
                    unpaired[index] = arrival
                }
            } else {
                outcomes[index].standing = try addOrMerge(arrival)
            }
        }
        let pairs = pairing?.pairs() ?? [:]
        for (index, arrival) in unpaired.sorted(by: { $0.key < $1.key }) {
            if let id = pairs[index] {
                outcomes[index].standing = try pair(arrival, with: id)
            } else {
                outcomes[index].standing = try addUnpaired(arrival)
            }
        }
        try writer.noteAdded(outcomes.count { $0.standing == .added })
        return outcomes
    }

    /// Keeps a record that would not map.
    package func save(_ reject: Reject) throws { try writer.save(reject, key: nil) }

    // MARK: By key

    private func addOrMerge(_ arrival: Arrival) throws -> Standing {
        if hasHiddenEntries, let id = try storedEntry(arrival.key) { return try merge(arrival, into: id) }
        if try insert(arrival, key: arrival.key) { return .added }
        return try storedEntry(arrival.key).map { try merge(arrival, into: $0) } ?? .known
    }

    /// An entry that was removed after the export was made is the export's, and must not come back as a new one.
    private static let isCurrent = "(removed_at IS NULL OR removed_at >= ?2)"

    /// For `isCurrent`. An export that tells no time may be older than any removal.
    private var listValues: [SQLValue] { [.integer(writer.listID), .text(madeAt ?? "")] }

    private func storedEntry(_ key: String) throws -> Int? {
        try database.int(
            """
            SELECT id FROM entries WHERE walk_id = ?1 AND export_key = ?3 AND \(Self.isCurrent)
            UNION ALL SELECT id FROM entries WHERE walk_id = ?1 AND \(KeyIndex.slot) = ?3 AND removed_at IS NULL
            UNION ALL SELECT id FROM entries WHERE walk_id = ?1 AND key = ?3 AND removed_at >= ?2
            """, listValues + [.text(key)])
    }

    /// False if the list has an entry with that key.
    private func insert(_ arrival: Arrival, key: String) throws -> Bool {
        let entry = arrival.entry
        let list = writer.list
        // The view `follows` takes a person who was first seen after `filled_at` for a new arrival, which this is not.
        let firstSeen = entry.record.kind == .person ? filledAt ?? writer.now : writer.now
        let isExempt = entry.match != nil || entry.record.match != nil
        try insertion(for: entry.record.kind).run([
            .integer(arrival.recordID), SQLValue(entry.addedAt), .text(madeAt ?? firstSeen),
            SQLValue(entry.attributes), SQLValue(entry.version), ranks, .text(list.account), .text(list.stream),
            .text(writer.role), SQLValue(list.parent?.remoteID), .text(firstSeen), .integer(writer.listID),
            .integer(isExempt ? EntryWriter.Unseen.exempt : EntryWriter.Unseen.removable), .text(key),
            SQLValue(entry.match?.reach), try writer.rowIDs.next(),
        ])
        return database.changes > 0
    }

    private func insertion(for kind: Kind) throws -> Statement {
        if let statement = inserting[kind] { return statement }
        let statement = try database.statement(
            """
            INSERT INTO entries (\(kind.rawValue)_id, added_at, at, attributes, version, ranks,
              account, stream, role, parent, first_seen_at, walk_id, pass, key, pair_within, id)
            VALUES (?1, ?2, coalesce(?2, \(Self.creationTime(of: kind)), ?3), ?, ?, ?,
              ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
            """)
        inserting[kind] = statement
        return statement
    }

    /// The SQL for it, where `?1` is the record's id. The row may know it where the export's copy does not.
    private static func creationTime(of kind: Kind) -> String { "(SELECT created_at FROM \(kind.table) WHERE id = ?1)" }

    private func merge(_ arrival: Arrival, into id: Int) throws -> Standing {
        let standing = earlier.meet(id)
        let created = Self.creationTime(of: arrival.entry.record.kind)
        let query = try database.statement(
            "SELECT \(EntryValues.columns), at, \(created) AS created_at FROM entries WHERE id = ?2")
        let found = try query.firstRow([.integer(arrival.recordID), .integer(id)]) { row in
            (values: EntryValues(row), time: row["at"].text ?? "", created: row["created_at"].text)
        }
        guard let found else { return standing }
        let merged = found.values.merging(arrival.entry, from: export)
        // With no time of its own, an entry is dated by the first sign of it.
        let firstSign = min(found.time, madeAt ?? found.time)
        let time = merged.addedAt.text ?? found.created ?? firstSign
        guard merged != found.values || time != found.time else { return standing }
        try database.run(
            "UPDATE entries SET (\(EntryValues.columns), at) = (?, ?, ?, ?, ?) WHERE id = ?",
            merged.values + [.text(time), .integer(id)])
        return standing
    }

    // MARK: By `match_within`

    /// Nil if the arrival has yet to be paired.
    ///
    /// Where times can be compared, an export's key tells which entry it is. Elsewhere only the number of a record's
    /// entries counts, since a key may have been made of a date that a spreadsheet has changed since.
    private func mergeIfKnown(_ arrival: Arrival, by match: EntryMatch, at index: Int) throws -> Standing? {
        if pairing == nil { pairing = try storedParties(includingImported: match.within == nil) }
        if match.within != nil, let id = try storedEntry(arrival.key) {
            pairing?.remove(stored: id, of: arrival.recordID)
            return try merge(arrival, into: id)
        }
        let time = arrival.entry.addedAt.flatMap(Instant.init(parsing:))
        let party = Pairing.Party(id: index, key: arrival.key, time: time, reach: match.reach)
        pairing?.add(arrival: party, of: arrival.recordID)
        return nil
    }

    private func storedParties(includingImported: Bool) throws -> Pairing {
        let columns = "id, coalesce(post_id, person_id, item_id) AS record_id, coalesce(export_key, key) AS key, at"
        let isFree = includingImported ? "1" : "pass > 0 AND export_key IS NULL"
        var pairing = Pairing()
        try database.statement(
            """
            SELECT \(columns) FROM entries WHERE walk_id = ?1 AND removed_at IS NULL AND \(isFree)
            UNION ALL SELECT \(columns) FROM entries WHERE walk_id = ?1 AND removed_at >= ?2 AND \(isFree)
            """
        ).forEachRow(listValues) { row in
            let party = Pairing.Party(id: row["id"].int ?? 0, key: row["key"].text ?? "", time: row["at"].instant)
            pairing.add(stored: party, of: row["record_id"].int ?? 0)
        }
        return pairing
    }

    private func pair(_ arrival: Arrival, with id: Int) throws -> Standing {
        try database.run(
            "UPDATE entries SET export_key = ? WHERE id = ? AND pass > 0 AND export_key IS NULL",
            [.text(arrival.key), .integer(id)])
        return try merge(arrival, into: id)
    }

    private func addUnpaired(_ arrival: Arrival) throws -> Standing {
        guard arrival.entry.match?.within == nil else { return try addOrMerge(arrival) }
        // Each row is a copy of its own, even if nothing tells it from another.
        var key = arrival.key
        var number = 1
        while try !insert(arrival, key: key) {
            number += 1
            key = "\(arrival.key) \(number)"
        }
        return .added
    }
}
