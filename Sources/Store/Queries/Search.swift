import SocialSyncRecords
import SocialSyncSupport

/// A full-text search for records that hold all of some words.
package struct Search: Sendable {
    package struct Hit: Sendable {
        package let kind: Kind
        package let id: Int
        package let network: String
        package let at: String
        /// A post's author, a person's handle or an item's creator.
        package let author: String?
        /// For a person, their name.
        package let title: String?
        package let url: String?
        package let snippet: [(text: String, isMatch: Bool)]
        /// The lowest is the best.
        let rank: Double
    }

    /// Set around each match in a snippet. It is a noncharacter, which text does not hold.
    private static let mark: Unicode.Scalar = "\u{FFFF}"

    private let words: [String]
    private let filter: Filter
    private let limit: Int

    package init(for text: String, filter: Filter, limit: Int) {
        words = text.split(whereSeparator: \.isWhitespace).map { SearchIndex.segmented(String($0)) }
        (self.filter, self.limit) = (filter, limit)
    }

    /// The best first.
    package func hits(among kinds: [Kind], in store: Store) throws -> [Hit] {
        guard !words.isEmpty else { return [] }
        let hits = try kinds.flatMap { kind in
            let (sql, values) = statement(for: kind)
            return try store.database.rows(sql, values) { row in
                Hit(
                    kind: kind, id: row[0].int ?? 0, network: row[1].text ?? "", at: row[2].text ?? "",
                    author: row[3].text, title: row[4].text, url: row[5].text,
                    snippet: Self.parts(of: row[6].text ?? ""), rank: row[7].number ?? 0)
            }
        }
        return Array(hits.sorted { ($0.rank, $1.at) < ($1.rank, $0.at) }.prefix(limit))
    }

    /// The index leads, and every other table is reached by key, so the cost goes by the matches alone.
    package func statement(for kind: Kind) -> (sql: String, values: [SQLValue]) {
        var bound = BoundValues()
        let (index, time) = ("\(kind.table)_fts", "coalesce(r.created_at, r.first_seen_at)")
        var conditions = "\(index) MATCH \(bound.add([words.map(Self.phrase).joined(separator: " ")]))"
        conditions += filter.conditions(network: "r.network", time: time, bound: &bound)
        if !filter.accounts.isEmpty {
            conditions += " AND (\(kind.belonging(to: bound.add(filter.accounts))))"
        }
        // A snippet's length is counted in words, and in some scripts each character is one.
        let length = words.contains { $0.unicodeScalars.contains(SearchIndex.separator) } ? 48 : 20
        let sql = """
            SELECT r.id, r.network, \(time), \(kind.authorAndTitle), r.url,
              snippet(\(index), -1, '\(Self.mark)', '\(Self.mark)', '…', \(length)), rank
            FROM \(index) CROSS JOIN \(kind.table) r ON r.id = \(index).rowid
            WHERE \(conditions) AND rank MATCH 'bm25(\(kind.weights))' ORDER BY rank LIMIT \(limit)
            """
        return (sql, bound.values)
    }

    /// In quotes, nothing is an operator. A quote of the word's own would only have separated it.
    private static func phrase(_ word: String) -> String {
        "\"" + String(utf8: word.utf8.map { $0 == "\"" ? UInt8(ascii: " ") : $0 }) + "\""
    }

    private static func parts(of snippet: String) -> [(text: String, isMatch: Bool)] {
        snippet.unicodeScalars.filter { $0 != SearchIndex.separator }
            .split(separator: mark, omittingEmptySubsequences: false).enumerated()
            .map { (String($1), !$0.isMultiple(of: 2)) }
    }
}

extension Kind {
    fileprivate var authorAndTitle: String {
        switch self {
        case .person: "r.handle, r.name"
        case .post: "(SELECT coalesce(handle, name) FROM people WHERE id = r.author_id), r.title"
        case .item: "r.creator, r.title"
        }
    }

    /// For each of `SearchIndex.columns`: a word in a name or a title counts for more.
    fileprivate var weights: String { self == .post ? "3, 1" : "3, 3, 1" }

    /// A condition on the record `r`.
    fileprivate func belonging(to accounts: String) -> String {
        let listed = "EXISTS (SELECT 1 FROM entries e WHERE e.\(rawValue)_id = r.id AND e.account IN (\(accounts)))"
        switch self {
        case .person: return "\(listed) OR r.id IN (SELECT person_id FROM accounts WHERE name IN (\(accounts)))"
        case .item: return listed
        case .post:
            return """
                \(listed) OR EXISTS (SELECT 1 FROM posts repost CROSS JOIN entries e ON e.post_id = repost.id
                  WHERE repost.repost_of_id = r.id AND e.account IN (\(accounts)))
                """
        }
    }
}
