import SocialSyncRecords
import SocialSyncSupport

/// Cuts the text around a match out of a record.
///
/// FTS5's `snippet` takes time by the square of the matches in one record. So a long record is split into passages,
/// which are searched in a small index of their own, and the snippet is cut from the best.
struct Snippet {
    /// In bytes. Up to here a record is its own passage.
    private static let longestWholeRecord = 4096
    /// In characters, from the start of one passage to that of the next.
    private static let stride = 800
    /// A passage runs this far into the next, so that a phrase on their border is whole in one of them.
    private static let overlap = 200
    /// Set around each match. It is a noncharacter, which text does not hold.
    private static let mark: Unicode.Scalar = "\u{FFFF}"

    private struct Passage {
        let column: String
        let text: String
        let isFirst: Bool
        let isLast: Bool
    }

    let kind: Kind
    /// Those of the index.
    let columns: [String]
    /// Those of the search, as FTS5 reads them.
    let phrases: [String]

    private var index: String { SearchIndex.table(of: kind) }

    private var call: String {
        // A snippet's length is counted in words, and in some scripts each character is one.
        let length = phrases.contains { $0.unicodeScalars.contains(SearchIndex.separator) } ? 48 : 20
        return "snippet(\(index), -1, '\(Self.mark)', '\(Self.mark)', '…', \(length))"
    }

    /// The SQL for the snippet of a hit. It is NULL for a long record, which needs `text(ofLongRecord:in:)`.
    var expression: String {
        let sizes = columns.map { "coalesce(length(CAST(\(index).\($0) AS BLOB)), 0)" }
        return "CASE WHEN \(sizes.joined(separator: " + ")) <= \(Self.longestWholeRecord) THEN \(call) END"
    }

    func text(ofLongRecord id: Int, in database: Database) throws -> String {
        let passages = try passages(of: id, in: database)
        let scratch = try Database(path: ":memory:", isReadOnly: false)
        // With the file's own definition, words are told apart exactly as they were in finding the record.
        let definitions = try database.rows("SELECT sql FROM sqlite_master WHERE name = ?", [.text(index)]) {
            $0["sql"].text ?? ""
        }
        try scratch.transaction {
            for definition in definitions { try scratch.run(definition) }
            for (number, passage) in passages.enumerated() {
                try scratch.run(
                    "INSERT INTO \(index) (rowid, \(passage.column)) VALUES (?, ?)",
                    [.integer(number), .text(passage.text)])
            }
        }
        let best = try scratch.statement(
            "SELECT rowid AS number, \(call) AS snippet FROM \(index) WHERE \(index) MATCH ? ORDER BY rank LIMIT 1"
        ).firstRow([.text(phrases.joined(separator: " OR "))]) { row in
            (passage: passages[row["number"].int ?? 0], text: row["snippet"].text ?? "")
        }
        // Only a phrase that is longer than the overlap can be in no passage.
        guard let best else { return passages.first?.text.shortened(to: Self.overlap) ?? "" }
        let before = best.passage.isFirst || best.text.hasPrefix("…") ? "" : "…"
        let after = best.passage.isLast || best.text.hasSuffix("…") ? "" : "…"
        return before + best.text + after
    }

    /// Splits a snippet at its marks.
    static func parts(of snippet: String) -> [(text: String, isMatch: Bool)] {
        let visible = snippet.unicodeScalars.filter { $0 != SearchIndex.separator }
        let pieces = visible.split(separator: mark, omittingEmptySubsequences: false)
        return pieces.enumerated().map { (text: String($1), isMatch: !$0.isMultiple(of: 2)) }
    }

    private func passages(of id: Int, in database: Database) throws -> [Passage] {
        let select = try database.statement("SELECT \(columns.joined(separator: ", ")) FROM \(index) WHERE rowid = ?")
        let passages = try select.firstRow([.integer(id)]) { row in
            columns.flatMap { Self.passages(of: row[$0].text ?? "", column: $0) }
        }
        return passages ?? []
    }

    private static func passages(of text: String, column: String) -> [Passage] {
        let scalars = Array(text.unicodeScalars)
        /// The end of the word at that place, unless the word is absurdly long.
        func border(near place: Int) -> Int {
            let limit = min(place + overlap / 2, scalars.count)
            return scalars[min(place, limit)..<limit].firstIndex(where: separatesWords) ?? limit
        }
        return Swift.stride(from: 0, to: scalars.count, by: stride).map { place in
            let start = place == 0 ? 0 : border(near: place)
            let end = border(near: place + stride + overlap)
            let text = String(String.UnicodeScalarView(scalars[start..<end]))
            return Passage(column: column, text: text.trimmed, isFirst: start == 0, isLast: end == scalars.count)
        }
    }

    private static func separatesWords(_ scalar: Unicode.Scalar) -> Bool {
        scalar.properties.isWhitespace || scalar.properties.isPatternSyntax || scalar == SearchIndex.separator
    }
}
