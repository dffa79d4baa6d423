import SocialSyncSupport

/// A row of `streams`.
package struct StreamRow: Equatable, Sendable {
    package enum State: String, Sendable {
        case ok, partial, waiting, failed
        case needsLogin = "needs_login"
    }

    package var state = State.partial
    package var lastSuccess: Instant?
    package var nextDue: Instant?
    package var lastError: String?
    package var failures = 0
    package var periodStart: Instant?
    package var notBefore: Instant?
    package var reportedAt: Instant?
    package var turn = 0
    package var asked = ""

    package init() {}
}

/// A row of `accounts`, with its person's remote id.
package struct AccountRow: Equatable, Sendable {
    package var provider: String
    package var network: String
    package var personID: Int?
    package var remoteID: String?
    package var handle: String?
    package var app: String?
    package var asked: String?

    package init(provider: String, network: String) { (self.provider, self.network) = (provider, network) }
}

/// Names one row of `rate_limits`.
package struct BudgetKey: Hashable, Sendable {
    package let provider, host, scope, owner, endpoint, name: String

    package init(provider: String, host: String, scope: String, owner: String, endpoint: String, name: String) {
        (self.provider, self.host, self.scope) = (provider, host, scope)
        (self.owner, self.endpoint, self.name) = (owner, endpoint, name)
    }

    fileprivate var values: [SQLValue] { [provider, host, scope, owner, endpoint, name].map(SQLValue.text) }
}

extension Store {
    private static let runsKept = 1000

    /// By account, then stream.
    package func streamRows() throws -> [String: [String: StreamRow]] {
        var rows: [String: [String: StreamRow]] = [:]
        try database.statement(
            """
            SELECT account, stream, state, last_success_at, next_due_at, last_error, failures, not_before, reported_at,
              turn, asked, period_start FROM streams
            """
        ).forEachRow { values in
            var row = StreamRow()
            row.state = values[2].text.flatMap(StreamRow.State.init) ?? .partial
            (row.lastSuccess, row.nextDue) = (values[3].instant, values[4].instant)
            (row.lastError, row.failures) = (values[5].text, values[6].int ?? 0)
            row.notBefore = values[7].int.map(Instant.init(milliseconds:))
            row.periodStart = values[11].int.map(Instant.init(milliseconds:))
            (row.reportedAt, row.turn, row.asked) = (values[8].instant, values[9].int ?? 0, values[10].text ?? "")
            rows[values[0].text ?? "", default: [:]][values[1].text ?? ""] = row
        }
        return rows
    }

    package func save(_ row: StreamRow, account: String, stream: String) throws {
        try database.run(
            "INSERT OR REPLACE INTO streams VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                .text(account), .text(stream), .text(row.state.rawValue), SQLValue(row.lastSuccess),
                SQLValue(row.nextDue),
                SQLValue(row.lastError), .integer(row.failures), SQLValue(row.periodStart?.milliseconds),
                SQLValue(row.notBefore?.milliseconds), SQLValue(row.reportedAt),
                .integer(row.turn), .text(row.asked),
            ])
    }

    package func accountRow(_ name: String) throws -> AccountRow? {
        try database.statement(
            """
            SELECT a.provider, a.network, a.person_id, p.remote_id, a.handle, a.app, a.asked
            FROM accounts a LEFT JOIN people p ON p.id = a.person_id WHERE a.name = ?
            """
        ).firstRow([.text(name)]) { values in
            var row = AccountRow(provider: values[0].text ?? "", network: values[1].text ?? "")
            (row.personID, row.remoteID, row.handle) = (values[2].int, values[3].text, values[4].text)
            (row.app, row.asked) = (values[5].text, values[6].text)
            return row
        }
    }

    package func save(_ row: AccountRow, name: String) throws {
        try database.run(
            """
            INSERT INTO accounts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (name) DO UPDATE
            SET provider = ?2, network = ?3, person_id = ?4, handle = ?5, app = ?6, asked = ?7
            """,
            [
                .text(name), .text(row.provider), .text(row.network), SQLValue(row.personID), SQLValue(row.handle),
                SQLValue(row.app), SQLValue(row.asked),
            ])
    }

    /// A stream's lists, by their parent's remote id (empty where there is none).
    package func walks(account: String, stream: String) throws -> [String: (id: Int, state: String?)] {
        let rows = try database.rows(
            "SELECT parent, id, state FROM walks WHERE account = ? AND stream = ?", [.text(account), .text(stream)]
        ) { ($0[0].text ?? "", (id: $0[1].int ?? 0, state: $0[2].text)) }
        return Dictionary(rows) { first, _ in first }
    }

    /// Gives the list its `id`, if it has none yet.
    package func saveWalk(of list: inout WalkedList, state: String, openGaps: Int, firstPass: Int) throws {
        try database.run(
            """
            INSERT INTO walks (account, stream, parent, parent_stream, state, open_gaps, first_pass)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (account, stream, parent) DO UPDATE
            SET parent_stream = ?4, state = ?5, open_gaps = ?6, first_pass = ?7
            """, list.key + [SQLValue(list.parent?.stream), .text(state), .integer(openGaps), .integer(firstPass)])
        list.id =
            try list.id
            ?? database.int("SELECT id FROM walks WHERE account = ? AND stream = ? AND parent = ?", list.key)
    }

    package func budget(_ key: BudgetKey) throws -> String? {
        try database.statement(
            """
            SELECT state FROM rate_limits
            WHERE provider = ? AND host = ? AND scope = ? AND owner = ? AND endpoint = ? AND name = ?
            """
        ).firstRow(key.values) { $0[0].text } ?? nil
    }

    package func saveBudget(_ key: BudgetKey, remaining: Int?, resetAt: Instant?, state: String) throws {
        try database.run(
            "INSERT OR REPLACE INTO rate_limits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            key.values + [SQLValue(remaining), SQLValue(resetAt), .text(state)])
    }

    package func addRun(from start: Instant, to end: Instant, requests: Int, added: Int, removed: Int, failed: Int)
        throws
    {
        try database.run(
            "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            [SQLValue(start), SQLValue(end), .integer(requests), .integer(added), .integer(removed), .integer(failed)])
        try database.run("DELETE FROM runs WHERE id <= ?", [.integer(database.lastInsertedID - Self.runsKept)])
    }
}
