import SocialSyncRecords
import SocialSyncSupport

/// Keeps the full-text tables in step with the records.
///
/// Feeding FTS5 in large batches is several times faster than a page at a time. What is left to index can be read from
/// the database alone, so a killed run's share is done by the next.
package enum SearchIndex {
    package static let batchSize = 25_000

    /// Set between the characters of scripts that have no spaces. It separates words and shows as nothing.
    package static let separator: Unicode.Scalar = "\u{200B}"

    package static func columns(of kind: Kind) -> [String] {
        switch kind {
        case .person: ["handle", "name", "bio"]
        case .post: ["title", "text"]
        case .item: ["title", "creator", "description"]
        }
    }

    /// Text as it is indexed. A search for such text becomes a phrase of single characters.
    package static func segmented(_ text: String) -> String {
        guard text.utf8.contains(where: { $0 >= 0xE0 }), text.unicodeScalars.contains(where: standsAlone) else {
            return text
        }
        var result = String.UnicodeScalarView()
        var previousStandsAlone = false
        for scalar in text.unicodeScalars {
            if !result.isEmpty, previousStandsAlone || standsAlone(scalar) { result.append(separator) }
            previousStandsAlone = standsAlone(scalar)
            result.append(scalar)
        }
        return String(result)
    }

    /// Thai, Lao, Burmese, Khmer, kana, Han and Hangul. Also the direction marks, currency signs and emoji that are
    /// newer than SQLite's tables, which it would take as part of the word beside them.
    private static func standsAlone(_ scalar: Unicode.Scalar) -> Bool {
        switch scalar.value {
        case 0x0E00...0x0EFF, 0x1000...0x109F, 0x1780...0x17FF, 0x3005...0x3007, 0x3040...0x9FFF, 0xAC00...0xD7AF,
            0xF900...0xFAFF, 0xFF66...0xFF9F, 0x20000...0x323AF, 0x2066...0x2069, 0x20BA...0x20CF, 0x1F000...0x1FAFF:
            true
        default: false
        }
    }

    static func noteEdit(_ kind: Kind, _ id: Int, in database: Database) throws {
        try database.run("INSERT OR IGNORE INTO search_edits VALUES (?, ?)", [.text(kind.rawValue), .integer(id)])
    }

    /// Indexes every record that is new or edited. It writes nothing if there is none.
    package static func catchUp(in database: Database) throws {
        for kind in Kind.allCases {
            // The content table tells the last id without the cost of opening the index.
            var indexed = try database.int("SELECT max(id) FROM \(kind.table)_fts_content") ?? 0
            let newest = try database.int("SELECT max(id) FROM \(kind.table)") ?? 0
            let edited = "SELECT record_id FROM search_edits WHERE kind = '\(kind.rawValue)'"
            if try database.int(edited) != nil {
                try database.transaction {
                    try database.run("DELETE FROM \(kind.table)_fts WHERE rowid IN (\(edited))")
                    try index(kind, where: "id <= ? AND id IN (\(edited))", [.integer(indexed)], in: database)
                    try database.run("DELETE FROM search_edits WHERE kind = ?", [.text(kind.rawValue)])
                }
            }
            while indexed < newest {
                try database.transaction {
                    try index(
                        kind, where: "id > ? AND id <= ?", [.integer(indexed), .integer(indexed + batchSize)],
                        in: database)
                }
                indexed += batchSize
            }
        }
    }

    private static func index(_ kind: Kind, where filter: String, _ values: [SQLValue], in database: Database) throws {
        let names = columns(of: kind).joined(separator: ", ")
        let slots = columns(of: kind).map { _ in ", ?" }.joined()
        let insert = try database.statement("INSERT INTO \(kind.table)_fts (rowid, \(names)) VALUES (?\(slots))")
        try database.statement("SELECT id, \(names) FROM \(kind.table) WHERE \(filter) ORDER BY id").forEachRow(values)
        { row in
            try insert.run(row.values.map { $0.text.map { .text(segmented($0)) } ?? $0 })
        }
    }
}
