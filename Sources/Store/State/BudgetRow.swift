import SocialSyncSupport

/// Names one row of `rate_limits`.
package struct BudgetKey: Hashable, Sendable {
    package let provider: String
    package let host: String
    package let scope: String
    package let owner: String
    package let endpoint: String
    package let name: String

    package init(provider: String, host: String, scope: String, owner: String, endpoint: String, name: String) {
        self.provider = provider
        self.host = host
        self.scope = scope
        self.owner = owner
        self.endpoint = endpoint
        self.name = name
    }

    fileprivate var values: [SQLValue] { [provider, host, scope, owner, endpoint, name].map(SQLValue.text) }

    fileprivate init(_ row: Row) {
        self.init(
            provider: row["provider"].text ?? "", host: row["host"].text ?? "", scope: row["scope"].text ?? "",
            owner: row["owner"].text ?? "", endpoint: row["endpoint"].text ?? "", name: row["name"].text ?? "")
    }
}

extension Store {
    /// The JSON that `saveBudget` was last given.
    package func budgetState(_ key: BudgetKey) throws -> String? {
        let query = try database.statement(
            """
            SELECT state FROM rate_limits
            WHERE provider = ? AND host = ? AND scope = ? AND owner = ? AND endpoint = ? AND name = ?
            """)
        return try query.firstRow(key.values) { $0["state"].text ?? "" }
    }

    /// `remaining` and `resetAt` are for people to read. The engine goes by `state`.
    package func saveBudget(_ key: BudgetKey, remaining: Int?, resetAt: Instant?, state: String) throws {
        try database.upsert(
            into: "rate_limits",
            key: [
                "provider": .text(key.provider), "host": .text(key.host), "scope": .text(key.scope),
                "owner": .text(key.owner), "endpoint": .text(key.endpoint), "name": .text(key.name),
            ],
            values: ["remaining": SQLValue(remaining), "reset_at": SQLValue(resetAt), "state": .text(state)])
    }

    /// Ends a wait or pause, and lets the streams of that provider whose error starts like this be due again. Those that
    /// another one still holds find that out without a request.
    package func lift(_ key: BudgetKey, fromErrorsStarting start: String) throws {
        try database.run(
            """
            DELETE FROM rate_limits
            WHERE provider = ? AND host = ? AND scope = ? AND owner = ? AND endpoint = ? AND name = ?
            """, key.values)
        guard database.changes > 0 else { return }
        try database.run(
            """
            UPDATE streams SET not_before = NULL WHERE state = 'failed' AND substr(last_error, 1, length(?1)) = ?1
              AND account IN (SELECT name FROM accounts WHERE provider = ?2)
            """, [.text(start), .text(key.provider)])
    }

    /// The budgets and waits that have yet to reset, in the order of their keys.
    package func budgets(inForceAt now: Instant) throws -> [(key: BudgetKey, remaining: Int, resetAt: Instant)] {
        try database.rows(
            """
            SELECT provider, host, scope, owner, endpoint, name, remaining, reset_at FROM rate_limits
            WHERE reset_at > ? AND remaining IS NOT NULL ORDER BY provider, host, scope, owner, endpoint, name
            """, [SQLValue(now)]
        ) { (BudgetKey($0), $0["remaining"].int ?? 0, $0["reset_at"].instant ?? now) }
    }
}
