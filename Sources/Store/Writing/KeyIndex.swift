import SocialSyncRecords

/// Where the index `entries_by_key` has each of a list's entries that are not removed.
///
/// In most lists an entry's key is the remote id of its post or person, which their own table has an index of. Such a
/// list's entries are filed under the id of that row. Row ids come in order, so adding to it changes a few pages of the
/// index, where scattered keys would change one each.
///
/// A list is filed wholly in one way, so the index keeps its keys unique in both. Before it takes an entry that does
/// not fit, it is filed by key.
final class KeyIndex {
    /// The SQL for what an entry is filed under. SQLite uses the index only if this is just as the migration has it.
    static let slot = "CASE WHEN by_record THEN coalesce(post_id, person_id) ELSE key END"

    private enum Filing: Equatable {
        case empty, byKey
        case byRecord(Kind, network: String)
    }

    private let database: Database
    private let listID: SQLValue
    private var filing = Filing.empty
    /// Finds a record's row, while the list is filed by record.
    private var findRecord: Statement?

    init(ofList id: Int, in database: Database) throws {
        self.database = database
        listID = .integer(id)
        // Text sorts after numbers, so this finds an entry that is filed by key, if there is any.
        let last = try database.statement(
            """
            SELECT by_record, post_id, coalesce((SELECT network FROM posts WHERE id = post_id),
              (SELECT network FROM people WHERE id = person_id)) AS network
            FROM entries WHERE walk_id = ? AND removed_at IS NULL ORDER BY \(Self.slot) DESC LIMIT 1
            """)
        let stored = try last.firstRow([listID]) { row -> Filing in
            guard row["by_record"].int == 1, let network = row["network"].text else { return .byKey }
            return .byRecord(row["post_id"].isNull ? .person : .post, network: network)
        }
        try adopt(stored ?? .empty)
    }

    var isByRecord: Bool { findRecord != nil }

    /// Call it before these are written.
    func prepare(for entries: [Entry], network: String) throws {
        guard let kind = entries.first?.record.kind else { return }
        // An item's remote id is unique only within its type.
        let fits =
            kind != .item
            && entries.allSatisfy { $0.record.kind == kind && SQLValue.text($0.key) == .text($0.record.remoteID) }
        let byRecord = Filing.byRecord(kind, network: network)
        if fits, filing == .empty { try adopt(byRecord) }
        if !fits || filing != byRecord { try fileByKey() }
    }

    func fileByKey() throws {
        try adopt(.byKey)
        // Two entries can have one key only if a user has brought a removed one back.
        try database.run(
            "UPDATE OR IGNORE entries SET by_record = NULL WHERE walk_id = ? AND \(Self.slot) < '' AND removed_at IS NULL",
            [listID])
    }

    /// What an entry with this key is filed under. NULL if the list can have none.
    func slot(of key: String) throws -> SQLValue {
        guard case .byRecord(_, let network) = filing else { return .text(key) }
        return try findRecord?.firstRow([.text(network), .text(key)]) { $0[0] } ?? .null
    }

    /// The same, for an entry that the list is prepared for.
    func slot(of entry: Entry, recordID: Int) -> SQLValue { isByRecord ? .integer(recordID) : .text(entry.key) }

    private func adopt(_ new: Filing) throws {
        filing = new
        findRecord = nil
        guard case .byRecord(let kind, _) = new else { return }
        findRecord = try database.statement("SELECT id FROM \(kind.table) WHERE network = ? AND remote_id = ?")
    }
}
