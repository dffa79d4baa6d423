import SocialSync
import SocialSyncDemoProviders
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// One account, called `a`, of a shipped descriptor.
struct ShippedAccount: Sendable {
    let provider: String
    var auth: String?
    var secrets: KeyValuePairs<String, String> = [:]
    var vars: KeyValuePairs<String, String> = [:]

    /// With no `streams`, the descriptor's default ones run.
    func config(origin: String = "http://127.0.0.1:9", streams: [String]?) -> String {
        let account: JSONValue = [
            "provider": .string(provider), "auth": JSONValue(auth), "origin": .string(origin),
            "secrets": .object(secrets.map { ($0, .string($1)) }), "vars": .object(vars.map { ($0, .string($1)) }),
            "streams": streams.map { .array($0.map(JSONValue.string)) } ?? .null,
        ]
        return JSONValue.object([("accounts", ["a": account])]).text
    }

    /// Logs in by the browser and syncs, all over loopback HTTP. Returns the folder that holds the database.
    func logInAndSync(at standIn: any StandIn, streams: [String]) throws -> ScratchFolder {
        let (server, folder) = (try standIn.serve(), try ScratchFolder())
        defer { server.stop() }
        let text = config(origin: server.origin, streams: streams)
            .replacing(#""origin""#, with: #""redirect_uri":"http://127.0.0.1:0/callback","origin""#)
        let engine = try Engine(configPath: folder.write(text, to: "config.json"))
        let environment = engine.authEnvironment(CredentialFile(path: engine.config.credentials))
        try Login(
            account: engine.config.accounts[0], environment: environment, options: .init(timeout: .seconds(60)),
            prompter: ApprovingPerson()
        ).commit()
        #expect(try engine.sync().streams.compactMap(\.error) == [])
        return folder
    }
}

private struct ApprovingPerson: Prompter {
    let isInteractive = false

    func show(_ address: WebAddress) { #expect(throws: Never.self) { try Browser.visit(address.description) } }
    func say(_ message: String) {}
    func ask(_ question: String, hidden: Bool) -> String? { nil }
}

/// The real engine against a stand-in in the same process, on one virtual clock.
@dynamicMemberLookup
struct StandInRig<Provider: StandIn> {
    let provider: Provider
    let harness: Harness

    init(_ make: (VirtualClock) -> Provider, _ account: ShippedAccount, streams: [String]? = nil) throws {
        let clock = VirtualClock()
        let provider = make(clock)
        self.provider = provider
        harness = try Harness(config: account.config(streams: streams), clock: clock) { provider.respond(to: $0) }
    }

    subscript<Value>(dynamicMember path: KeyPath<Provider, Value>) -> Value { provider[keyPath: path] }

    /// A sync that must go without an error.
    func sync(after delay: Duration = .zero, force: Bool = false) throws {
        #expect(try harness.sync(after: delay) { $0.force = force }.streams.compactMap(\.error) == [])
        #expect(try rows("SELECT reason FROM rejects") == [])
    }

    /// From now on, requests whose path ends like this get `reply`.
    func answer(_ ending: String, with reply: Response) {
        harness.transport.answer { [provider] in $0.url.path.hasSuffix(ending) ? reply : provider.respond(to: $0) }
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

    /// Answers a stream's requests with an error, and checks what comes of it.
    func expect(_ error: ProviderError, from ending: String, in stream: String) throws {
        answer(ending, with: Response(json: error.body, status: error.status))
        let report = try #require(try harness.sync().streams.first { $0.stream == stream })
        #expect(report.status == error.state)
        #expect(error.says.isEmpty || report.error?.contains(error.says) == true, "\(report.error ?? "no error")")
        #expect(sent("", to: ending).count == error.requests)
        #expect(try keys(stream) == [])
    }
}

/// An error reply, and the state, words and number of requests that it should lead to.
struct ProviderError: Sendable, CustomTestStringConvertible {
    let status: Int
    let body: String
    var state = "failed"
    var says = ""
    var requests = 1

    var testDescription: String { "\(status) \(body.prefix(70))" }
}
