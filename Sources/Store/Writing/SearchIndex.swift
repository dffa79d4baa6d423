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

    /// Each picks a way to draw the Han character before it. As a word of its own, it would part that from the next.
    private static let hanVariants: ClosedRange<UInt32> = 0xE0100...0xE01EF

    static func table(of kind: Kind) -> String { "\(kind.table)_fts" }

    /// The record's own columns that are searched.
    package static func columns(of kind: Kind) -> [String] {
        switch kind {
        case .person: ["handle", "name", "bio"]
        case .post: ["title", "text"]
        case .item: ["title", "creator", "description"]
        }
    }

    /// The columns of the index.
    static func indexColumns(of kind: Kind) -> [String] {
        columns(of: kind) + (kind == .post ? [SearchExtras.column] : [])
    }

    /// Text as it is indexed. A search for such text becomes a phrase of single characters.
    package static func segmented(_ text: String) -> String {
        // Only a character of three bytes or more can stand alone, and the highest byte is quickly found.
        guard text.bytes.reduce(0, max) >= 0xE0, text.unicodeScalars.contains(where: standsAlone) else { return text }
        var result = String.UnicodeScalarView()
        var previousStandsAlone = false
        for scalar in text.unicodeScalars where !hanVariants.contains(scalar.value) {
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

    /// Has the record indexed again, if the change touches text that is searched.
    static func noteChange(of kind: Kind, id: Int, from old: RecordRow, to new: RecordRow, in database: Database) throws
    {
        let searched = columns(of: kind) + (kind == .post ? ["attributes"] : [])
        let isEdited = kind.columns.enumerated().contains { index, column in
            searched.contains(column.name) && old.columns[index] != new.columns[index]
        }
        if isEdited { try noteEdit(of: kind, id: id, in: database) }
    }

    static func noteEdit(of kind: Kind, id: Int, in database: Database) throws {
        try database.run(
            "INSERT OR IGNORE INTO search_edits (kind, record_id) VALUES (?, ?)", [.text(kind.rawValue), .integer(id)])
    }

    /// Indexes every record that is new or edited, and forgets those that the user has deleted. It writes nothing if
    /// there is none.
    package static func catchUp(in database: Database) throws {
        for kind in Kind.allCases { try catchUp(with: kind, in: database) }
    }

    /// `progress` is told before each batch how far through the table that begins, from 0 to 1.
    static func catchUp(with kind: Kind, in database: Database, progress: (Double) -> Void = { _ in }) throws {
        // The content table tells the last id without the cost of opening the index.
        var indexed = try database.int("SELECT max(id) FROM \(table(of: kind))_content") ?? 0
        try indexEdits(of: kind, upTo: indexed, in: database)
        while let next = try database.int("SELECT min(id) FROM \(kind.table) WHERE id > ?", [.integer(indexed)]) {
            let last = try database.int("SELECT max(id) FROM \(kind.table)") ?? next
            progress(last > 0 ? max(0, Double(next) - 1) / Double(last) : 0)
            indexed = next + min(batchSize - 1, Int.max - next)
            try database.transaction {
                try index(kind, where: "id BETWEEN ? AND ?", [.integer(next), .integer(indexed)], in: database)
            }
        }
    }

    /// A record after `last` has not been indexed yet, and will be with the other new ones.
    private static func indexEdits(of kind: Kind, upTo last: Int, in database: Database) throws {
        let edited = "SELECT record_id FROM search_edits WHERE kind = '\(kind.rawValue)'"
        guard try database.int(edited) != nil else { return }
        try database.transaction {
            try database.run("DELETE FROM \(table(of: kind)) WHERE rowid IN (\(edited))")
            try index(kind, where: "id <= ? AND id IN (\(edited))", [.integer(last)], in: database)
            try database.run("DELETE FROM search_edits WHERE kind = ?", [.text(kind.rawValue)])
        }
    }

    private static func index(_ kind: Kind, where filter: String, _ values: [SQLValue], in database: Database) throws {
        let names = indexColumns(of: kind).joined(separator: ", ")
        let slots = String(repeating: ", ?", count: indexColumns(of: kind).count)
        let insert = try database.statement("INSERT INTO \(table(of: kind)) (rowid, \(names)) VALUES (?\(slots))")
        try forEachRow(of: kind, where: filter, values, in: database) { try insert.run($0) }
    }

    /// Gives each record's row of the index: its id, and then its texts.
    static func forEachRow(
        of kind: Kind, where filter: String, _ values: [SQLValue], in database: Database,
        _ body: ([SQLValue]) throws -> Void
    ) throws {
        let columns = columns(of: kind)
        let extras = kind == .post ? ["attributes", "(\(SearchExtras.descriptions(of: "posts.id"))) AS alts"] : []
        let sources = (columns + extras).joined(separator: ", ")
        let select = try database.statement("SELECT id, \(sources) FROM \(kind.table) WHERE \(filter) ORDER BY id")
        try select.forEachRow(values) { row in
            var texts = columns.map { row[$0].text }
            if kind == .post {
                texts.append(SearchExtras.text(attributes: row["attributes"].text, descriptions: row["alts"].text))
            }
            try body([row["id"]] + texts.map { SQLValue($0.map(segmented)) })
        }
    }
}
