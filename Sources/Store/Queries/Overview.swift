import SocialSyncRecords
import SocialSyncSupport

/// What the database holds, in sums and samples. Its size does not grow with the number of records.
package struct Overview {
    package struct Activity {
        package let network: String
        /// Such as `2026-01`, without a break, from the first with any activity to the present one.
        package let months: [String]
        /// One for each month.
        package let counts: [Int]

        package var total: Int { counts.reduce(0, +) }
    }

    /// A figure on each day that it changed, oldest first.
    package struct Series {
        package let account: String
        package let name: String
        package let points: [(day: Instant, value: Double)]
    }

    /// A post, a person or an item, as a line in a list.
    package struct Sample {
        package let account: String
        package let at: String
        package let title: String?
        package let detail: String?
        package let url: String?

        fileprivate init(_ row: Row) {
            (account, at, title, detail, url) = (
                row[0].text ?? "", row[1].text ?? "", row[2].text, row[3].text, row[4].text
            )
        }
    }

    package struct Movement {
        package let count: Int
        package let latest: [Sample]
    }

    package struct Shelf {
        package let account: String
        package let stream: String
        package let count: Int
        package let latest: [Sample]
    }

    /// The most charts or cards of one sort.
    private static let mostCards = 12
    private static let monthsShown = 12...240

    package let totals: [Kind: Int]
    package let accountCount: Int
    package let activity: [Activity]
    package let followers, values: [Series]
    package let arrivals, departures: Movement
    /// Each has its author as the title and its text as the detail.
    package let posts: [Sample]
    package let shelves: [Shelf]

    package init(of store: Store, now: Instant) throws {
        let database = store.database
        // One view of the file, whatever a sync writes meanwhile.
        try database.run("BEGIN")
        defer { try? database.run("COMMIT") }
        totals = Dictionary(
            uniqueKeysWithValues: try Kind.allCases.map {
                ($0, try database.int("SELECT count(*) FROM \($0.table)") ?? 0)
            })
        accountCount = try store.storedAccounts().count
        activity = try Self.activity(in: database, now: now)
        followers = try Self.series(
            "SELECT name AS account, 'person' AS kind, person_id AS id, 'followers' AS name FROM accounts", in: database
        )
        values = try Self.series(
            """
            SELECT account, 'item' AS kind, item_id AS id, (SELECT name FROM counts WHERE kind = 'item'
              AND record_id = item_id ORDER BY name != 'median' LIMIT 1) AS name
            FROM collection WHERE type = 'value' GROUP BY account, item_id
            """, in: database)
        arrivals = try Self.movement("arrived_at", in: database)
        departures = try Self.movement("removed_at", in: database)
        posts = try Self.posts(in: database)
        shelves = try Self.shelves(in: database)
    }

    /// What the user did: their posts, events, likes and bookmarks, and items that they added or played at a known time.
    private static func activity(in database: Database, now: Instant) throws -> [Activity] {
        let span = try database.rows(
            """
            WITH RECURSIVE back (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM back WHERE n < \(monthsShown.upperBound - 1))
            SELECT strftime('%Y-%m', ?, 'start of month', -n || ' months') FROM back ORDER BY 1
            """, [.text(now.day)]
        ) { $0[0].text ?? "" }
        var tallies: [String: [String: Int]] = [:]
        try database.statement(
            """
            SELECT a.network, substr(e.at, 1, 7), count(*) FROM entries e JOIN accounts a ON a.name = e.account
            WHERE e.at >= ? AND e.at < ? || '~'
              AND (e.role IN ('posts', 'events', 'likes', 'bookmarks')
                OR e.item_id IS NOT NULL AND e.added_at IS NOT NULL)
            GROUP BY 1, 2
            """
        ).forEachRow([SQLValue(span.first), SQLValue(span.last)]) { row in
            tallies[row[0].text ?? "", default: [:]][row[1].text ?? ""] = row[2].int
        }
        let activity = tallies.map { network, tally in
            let months = Array(span.suffix(max(monthsShown.lowerBound, span.drop { tally[$0] == nil }.count)))
            return Activity(network: network, months: months, counts: months.map { tally[$0] ?? 0 })
        }
        let largestFirst = activity.sorted { ($1.total, $0.network) < ($0.total, $1.network) }
        return Array(largestFirst.prefix(mostCards))
    }

    /// `subjects` selects an account, and the kind, id and name of a series in `counts`.
    private static func series(_ subjects: String, in database: Database) throws -> [Series] {
        let all = try database.rows(subjects + " ORDER BY 1", read: \.values).map { subject in
            let points = try database.rows(
                "SELECT day, value FROM counts WHERE kind = ? AND record_id = ? AND name = ? ORDER BY day",
                Array(subject.dropFirst())
            ) { (day: $0[0].instant ?? .distantPast, value: $0[1].number ?? 0) }
            return Series(
                account: subject[0].text ?? "", name: subject[3].text ?? "", points: points.filter(\.value.isFinite))
        }
        let largestFirst = all.filter { !$0.points.isEmpty }.sorted {
            $0.points.last?.value ?? 0 > $1.points.last?.value ?? 0
        }
        return Array(largestFirst.prefix(mostCards))
    }

    private static func movement(_ time: String, in database: Database) throws -> Movement {
        let moved = "follows f JOIN people p ON p.id = f.person_id WHERE f.role = 'followers' AND f.\(time) IS NOT NULL"
        return Movement(
            count: try database.int("SELECT count(*) FROM \(moved)") ?? 0,
            latest: try database.rows(
                """
                SELECT f.account, f.\(time), coalesce(p.name, p.handle), '@' || p.handle, p.url FROM \(moved)
                ORDER BY 2 DESC, 3 LIMIT 6
                """, read: Sample.init))
    }

    /// The user's own, or any if they have none.
    private static func posts(in database: Database) throws -> [Sample] {
        func newest(where condition: String) throws -> [Sample] {
            try database.rows(
                """
                SELECT account, at, author, coalesce(nullif(text, ''), title), url FROM timeline
                WHERE \(condition) AND repost_of_id IS NULL AND coalesce(nullif(text, ''), title) IS NOT NULL
                ORDER BY at DESC LIMIT 6
                """, read: Sample.init)
        }
        let own = try newest(where: "role = 'posts'")
        return try own.isEmpty ? newest(where: "1") : own
    }

    private static func shelves(in database: Database) throws -> [Shelf] {
        let held = "collection WHERE removed_at IS NULL AND type != 'value'"
        let sizes =
            "SELECT account, stream, count(*) FROM \(held) GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT \(mostCards)"
        return try database.rows(sizes, read: \.values).map { shelf in
            let latest = try database.rows(
                """
                SELECT account, coalesce(added_at, first_seen_at), title, creator, url
                FROM \(held) AND account = ? AND stream = ?
                ORDER BY 2 DESC, (SELECT created_at FROM items WHERE id = item_id) DESC, item_id LIMIT 4
                """, Array(shelf.prefix(2)), read: Sample.init)
            return Shelf(
                account: shelf[0].text ?? "", stream: shelf[1].text ?? "", count: shelf[2].int ?? 0, latest: latest)
        }
    }
}
