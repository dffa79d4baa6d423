/// A stream's totals, over all of its lists.
package struct StreamTally: Sendable {
    package var entries = 0
    package var openGaps = 0
    package var rejects = 0

    package init() {}
}

extension Store {
    /// By account, then stream. The cost does not grow with the number of entries or records.
    package func tallies() throws -> [String: [String: StreamTally]] {
        var tallies: [String: [String: StreamTally]] = [:]
        try database.statement(
            """
            SELECT account, stream, sum(entry_count) AS entries, sum(open_gaps) AS open_gaps,
              (SELECT count(*) FROM rejects r WHERE r.account = w.account AND r.stream = w.stream) AS rejects
            FROM walks w GROUP BY account, stream
            """
        ).forEachRow { row in
            var tally = StreamTally()
            tally.entries = row["entries"].int ?? 0
            tally.openGaps = row["open_gaps"].int ?? 0
            tally.rejects = row["rejects"].int ?? 0
            tallies[row["account"].text ?? "", default: [:]][row["stream"].text ?? ""] = tally
        }
        return tallies
    }
}
