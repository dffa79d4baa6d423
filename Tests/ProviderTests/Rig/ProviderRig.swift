import SocialSync
import SocialSyncConfiguration
import SocialSyncJSON
import SocialSyncTestSupport
import Testing

/// The real engine with one account of a shipped descriptor, against a script or a stand-in in the same process.
struct ProviderRig<Provider> {
    let provider: Provider
    let harness: Harness

    var account: Account { get throws { try harness.engine().config.accounts[0] } }

    /// A sync that must go without an error.
    func sync(after delay: Duration = .zero, force: Bool = false) throws {
        #expect(try harness.sync(after: delay) { $0.force = force }.streams.compactMap(\.error) == [])
        #expect(try rows("SELECT reason FROM rejects") == [])
    }

    /// Forces a sync of one stream, which may go wrong.
    func attempt(_ stream: String, after delay: Duration = .zero) throws -> StreamReport {
        let report = try harness.sync(after: delay) { options in
            options.only = ["a/\(stream)"]
            options.force = true
            options.maxWait = .seconds(9)
        }
        return try #require(report.streams.first { $0.stream == stream })
    }

    func rows(_ sql: String) throws -> [String] { try harness.rows(sql) }

    /// The keys that a stream lists now, sorted.
    func keys(_ stream: String) throws -> [String] {
        try rows("SELECT key FROM entries WHERE stream = '\(stream)' AND removed_at IS NULL").sorted()
    }

    /// The values of one parameter in the last sync's requests to a path that ends like this; `-` where it is absent.
    func sent(_ parameter: String, to ending: String) -> [String] {
        harness.requests.filter { $0.url.path.hasSuffix(ending) }.map { $0.url[parameter: parameter] ?? "-" }
    }
}

/// A config with one account, called `a`, whose requests are retried once. `keys` are the account's other members, as
/// JSON. With no `streams`, the descriptor's default ones run.
func accountConfig(provider: String, keys: String, streams: [String]?, origin: String = "http://127.0.0.1:1") -> String
{
    let streams: JSONValue = streams.map { .array($0.map(JSONValue.string)) } ?? .null
    return """
        {"http": {"retries": 1},
         "accounts": {"a": {"provider": "\(provider)", "origin": "\(origin)", "streams": \(streams.text), \(keys)}}}
        """
}
