import SocialSyncSupport

extension Store {
    private static let runsKept = 1000

    /// Adds a row to `runs`, and drops the oldest once there are too many.
    package func addRun(from start: Instant, to end: Instant, requests: Int, added: Int, removed: Int, failed: Int)
        throws
    {
        try database.run(
            """
            INSERT INTO runs (started_at, finished_at, requests, added, removed, failed_streams)
            VALUES (?, ?, ?, ?, ?, ?)
            """,
            [SQLValue(start), SQLValue(end), .integer(requests), .integer(added), .integer(removed), .integer(failed)])
        try database.run("DELETE FROM runs WHERE id <= ?", [.integer(database.lastInsertedID - Self.runsKept)])
    }
}
