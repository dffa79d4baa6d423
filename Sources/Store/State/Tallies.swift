import SocialSyncSupport

/// A stream's totals, over all of its lists.
package struct StreamTally: Sendable {
    package var entries = 0
    package var openGaps = 0
    package var rejects = 0

    package init() {}
}

/// What `status` reads. None of it grows with the number of entries or records.
extension Store {
    /// By account, then stream.
    package func tallies() throws -> [String: [String: StreamTally]] {
        var tallies: [String: [String: StreamTally]] = [:]
        try database.statement(
            """
            SELECT account, stream, sum(entry_count), sum(open_gaps),
              (SELECT count(*) FROM rejects r WHERE r.account = w.account AND r.stream = w.stream)
            FROM walks w GROUP BY account, stream
            """
        ).forEachRow { values in
            var tally = StreamTally()
            (tally.entries, tally.openGaps, tally.rejects) = (
                values[2].int ?? 0, values[3].int ?? 0, values[4].int ?? 0
            )
            tallies[values[0].text ?? "", default: [:]][values[1].text ?? ""] = tally
        }
        return tallies
    }

    /// The budgets and waits that have yet to reset, in the order of their keys.
    package func budgets(inForceAt now: Instant) throws -> [(key: BudgetKey, remaining: Int, resetAt: Instant)] {
        try database.rows(
            """
            SELECT provider, host, scope, owner, endpoint, name, remaining, reset_at FROM rate_limits
            WHERE reset_at > ? AND remaining IS NOT NULL ORDER BY 1, 2, 3, 4, 5, 6
            """, [SQLValue(now)]
        ) { values in
            let text = (0..<6).map { values[$0].text ?? "" }
            let key = BudgetKey(
                provider: text[0], host: text[1], scope: text[2], owner: text[3], endpoint: text[4], name: text[5])
            return (key, values[6].int ?? 0, values[7].instant ?? now)
        }
    }
}
