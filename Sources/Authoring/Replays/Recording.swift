import SocialSync
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncStore
import SocialSyncSupport

/// One real sync of an account into a temporary database, written down as a replay.
package struct Recording {
    /// Tells the time as the replay's clock will, but really waits, so that the provider's limits are kept.
    private struct PacedClock: WallClock {
        let virtual: VirtualClock
        let real: any WallClock

        var now: Instant { virtual.now }

        func sleep(for duration: Duration) {
            real.sleep(for: duration)
            virtual.sleep(for: duration)
        }
    }

    /// The keys of an account that shape its requests and rows. None holds a secret.
    private static let keptSettings = ["auth", "vars", "streams", "backfill", "network", "origin", "allow_http"]
    private static let queries = [
        "SELECT stream, key, added_at FROM entries ORDER BY stream, key, added_at",
        "SELECT remote_id, handle, name FROM people ORDER BY remote_id",
        "SELECT remote_id, created_at, title, text, url FROM posts ORDER BY remote_id",
        "SELECT type, remote_id, title, creator, url FROM items ORDER BY type, remote_id",
        "SELECT type, url, alt FROM media ORDER BY url, type, alt",
    ]

    /// The replay file.
    package let text: String
    package let requests: Int
    /// The errors of the streams that had one.
    package let errors: [String]

    /// `settings` is the account's object in the config of `live`, and `descriptor` the whole of its descriptor.
    package init(
        of account: Account, settings: JSONNode, descriptor: JSONNode, stream: String?, mostRequests: Int, live: Engine
    ) throws {
        let start = Instant(milliseconds: live.environment.clock.now.epochSeconds * 1000)
        let settings = Self.settings(settings, stream: stream)
        let source = Source(file: "the account '\(account.name)'", bytes: settings.text.bytes)
        guard let replayed = Account.replayed(try source.root(), of: account.descriptor), source.problems.isEmpty else {
            throw InvalidFile(problems: source.problems)
        }
        // A renewal may spend the stored refresh token, so the new one must go to the user's own credentials.
        let credentials = CredentialFile(path: live.config.credentials)
        let auth = try AccountAuth(account: account, environment: live.authEnvironment(credentials))
        let recorder = Recorder(account: account, auth: auth, live: live, descriptor: descriptor)
        let clock = PacedClock(virtual: VirtualClock(now: start), real: live.environment.clock)
        let sandbox = try Sandbox(account: replayed, clock: clock)
        let bound = min(mostRequests, Replay.Run.mostRequests)
        var options = SyncOptions()
        options.maxRequests = bound
        let outcome = try sandbox.sync(options, over: recorder)
        let exchanges = try recorder.exchanges()
        guard !exchanges.isEmpty else { throw Failure("No request was sent, so there is nothing to record.") }
        let run: JSONValue = [
            "max_requests": JSONValue(bound), "exchanges": .array(exchanges),
            "expect": try Self.expectation(of: outcome, in: sandbox),
        ]
        let replay: JSONValue = [
            "format": JSONValue(Replay.format), "account": settings, "start": .string(start.description), "runs": [run],
        ]
        // A var may repeat a secret.
        text = auth.redact(replay.indented) + "\n"
        requests = exchanges.count
        errors = outcome.report.streams.compactMap { report in report.error.map { "\(report.stream): \($0)" } }
    }

    private static func settings(_ given: JSONNode, stream: String?) -> JSONValue {
        var members: [(name: String, value: JSONValue)] = []
        for (name, _, value) in given.members where keptSettings.contains(name) {
            let isCommand = name == "auth" && value.kind == .object
            let isReplaced = name == "streams" && stream != nil
            if !isCommand, !isReplaced { members.append((name, JSONValue(value))) }
        }
        if let stream {
            let listed = given["streams"]?.elements.first { $0["name"]?.text?.lowercased() == stream.lowercased() }
            members.append(("streams", [listed.map { JSONValue($0) } ?? .string(stream)]))
        }
        return .object(members)
    }

    private static func expectation(of outcome: Sandbox.Outcome, in sandbox: Sandbox) throws -> JSONValue {
        let streams = outcome.report.streams.map { report -> (name: String, value: JSONValue) in
            (report.stream, ["state": .string(report.status)])
        }
        let rows = try queries.map { sql -> (name: String, value: JSONValue) in
            (sql, .array(try sandbox.rows(sql).map(JSONValue.init(row:))))
        }
        return [
            "streams": .object(streams), "warnings": .array(outcome.warnings.map(JSONValue.string)),
            "rejects": JSONValue(try sandbox.rows("SELECT 1 FROM rejects").count), "rows": .object(rows),
        ]
    }
}
