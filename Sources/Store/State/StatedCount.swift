import SocialSyncSupport

/// A figure from an account's profile, such as its follower count.
package struct StatedCount: Equatable, Sendable {
    /// Nil if the profile did not tell.
    package let value: Int?
    /// The start of the run that read it.
    package let statedAt: Instant

    package init(value: Int?, statedAt: Instant) {
        self.value = value
        self.statedAt = statedAt
    }
}

extension Store {
    /// Nil if it has never been read.
    package func statedCount(_ name: String, account: String) throws -> StatedCount? {
        let query = try database.statement("SELECT value, stated_at FROM stated_counts WHERE account = ? AND name = ?")
        return try query.firstRow([.text(account), .text(name)]) {
            StatedCount(value: $0["value"].int, statedAt: Instant(milliseconds: $0["stated_at"].int ?? 0))
        }
    }

    package func save(_ count: StatedCount, name: String, account: String) throws {
        try database.upsert(
            into: "stated_counts", key: ["account": .text(account), "name": .text(name)],
            values: ["value": SQLValue(count.value), "stated_at": .integer(count.statedAt.milliseconds)])
    }
}
