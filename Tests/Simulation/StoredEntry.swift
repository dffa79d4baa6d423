import SocialSyncTestSupport

/// A row of `entries`, with what the checks need of its record.
struct StoredEntry {
    let id: Int
    let isRemoved: Bool
    let isMissed: Bool
    let hasQuote: Bool
    let text: String?

    /// By the path of their list, oldest row first.
    static func all(in folder: ScratchFolder) throws -> [String: [StoredEntry]] {
        let rows = try folder.rows(
            """
            SELECT '/' || account || '/' || stream || coalesce('/' || parent, ''), coalesce(p.remote_id, i.remote_id),
              removed_at IS NOT NULL, missed_at IS NOT NULL, quote_of_id IS NOT NULL, coalesce(p.text, i.title)
            FROM entries e LEFT JOIN posts p ON p.id = post_id LEFT JOIN items i ON i.id = item_id ORDER BY e.id
            """)
        var entries: [String: [StoredEntry]] = [:]
        for row in rows {
            let cells = row.utf8.split(separator: UInt8(ascii: "|")).map { String(decoding: $0, as: UTF8.self) }
            let entry = StoredEntry(
                id: Int(cells[1]) ?? 0, isRemoved: cells[2] == "1", isMissed: cells[3] == "1",
                hasQuote: cells[4] == "1",
                text: cells[5] == "NULL" ? nil : cells[5])
            entries[cells[0], default: []].append(entry)
        }
        return entries
    }
}
