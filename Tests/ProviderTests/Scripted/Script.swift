import SocialSync
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@testable import SocialSyncDemoProviders

/// One request that must be sent, with exactly these parameters, and the invented reply to it.
struct Exchange: Sendable {
    let method: String
    let target: String
    let reply: Response
    /// Replaces the provider's check of the credentials.
    var accepts: (@Sendable (Request) -> Bool)?

    /// `next` is sent as a `Link` header.
    static func get(_ target: String, _ json: String, status: Int = 200, next: String? = nil, headers: Headers = [:])
        -> Exchange
    {
        var headers = headers
        headers["Link"] = next.map { #"<https://ignored.example/>; rel="prev", <\#($0)>; rel="next""# }
        return Exchange(method: "GET", target: target, reply: Response(json: json, status: status, headers: headers))
    }

    static func post(
        _ target: String, _ body: String, status: Int = 200, if accepts: @escaping @Sendable (Request) -> Bool
    )
        -> Exchange
    {
        Exchange(method: "POST", target: target, reply: Response(json: body, status: status), accepts: accepts)
    }

    func only(if accepts: @escaping @Sendable (Request) -> Bool) -> Exchange {
        Exchange(method: method, target: target, reply: reply, accepts: accepts)
    }

    func matches(_ request: Request) -> Bool {
        let (path, query) = target.cut(at: "?")
        return method == request.method && path == request.url.path
            && Form(parsing: query ?? "").sorted == request.url.parameters.sorted
    }
}

/// A shipped descriptor, with an account for it and what its provider demands of every request.
struct ScriptedProvider: Sendable {
    let id: String
    /// The account's keys, besides `provider` and `origin`.
    var account: String
    /// Answered whenever they are asked for: the identity, and any login that needs no person.
    var standing: [Exchange]
    var accepts: @Sendable (Request) -> Bool
    var streams: [StreamCase] = []
    var faults: [FaultCase] = []

    func with(account: String, standing: [Exchange]? = nil, accepts: (@Sendable (Request) -> Bool)? = nil) -> Self {
        Self(id: id, account: account, standing: standing ?? self.standing, accepts: accepts ?? self.accepts)
    }
}

/// A first run that pages to the end, a second that finds something new, and the rows that they leave.
struct StreamCase: Sendable {
    let stream: String
    var first: [Exchange] = []
    var pause = Duration.hours(1)
    var second: [Exchange] = []
    /// By query.
    let rows: [String: [String]]
}

/// What becomes of a stream when every request for it gets the same reply.
struct FaultCase: Sendable {
    enum Outcome {
        case fails(String)
        case needsLogin, isRetried, isSkipped
        case waits(seconds: Int)
        case pauses(String)
    }

    let stream: String
    let reply: Response
    let outcome: Outcome

    init(_ stream: String, _ status: Int, _ body: String, _ headers: Headers = [:], _ outcome: Outcome) {
        (self.stream, reply, self.outcome) = (stream, Response(json: body, status: status, headers: headers), outcome)
    }
}

/// Plays a provider for the real engine. A request that is not in the script, or lacks credentials, fails the test.
struct Script {
    let provider: ScriptedProvider
    let harness: Harness

    init(_ provider: ScriptedProvider) throws {
        self.provider = provider
        let account = #"{"provider": "\#(provider.id)", "origin": "http://127.0.0.1:1", \#(provider.account)}"#
        harness = try Harness(config: #"{"http": {"retries": 1}, "accounts": {"a": \#(account)}}"#) { _ in
            Response(status: 500)
        }
    }

    var account: Account { get throws { try harness.engine().config.accounts[0] } }

    /// Syncs one stream, which must succeed.
    func sync(_ stream: String, after delay: Duration = .hours(1), _ exchanges: [Exchange]) throws {
        let report = try playing(exchanges) { try attempt(stream, after: delay) }
        #expect(report.status == "ok", "\(report.error ?? "")")
        #expect(try harness.rows("SELECT reason FROM rejects") == [])
        #expect(harness.warnings == [])
    }

    func attempt(_ stream: String, after delay: Duration = .zero) throws -> StreamReport {
        let report = try harness.sync(after: delay) {
            ($0.only, $0.force, $0.maxWait) = (["a/\(stream)"], true, .seconds(9))
        }
        return try #require(report.streams.first { $0.stream == stream })
    }

    /// Logs in by pasting what `answer` makes of the address that was shown, and returns that address.
    @discardableResult
    func logIn(_ exchanges: [Exchange], answer: @escaping @Sendable (Form) -> String = redirect) throws -> WebAddress? {
        let (engine, person) = (try harness.engine(), PastingPerson(answer: answer))
        let environment = engine.authEnvironment(CredentialFile(path: harness.folder.path + "/social.credentials"))
        try playing(exchanges) {
            try Login(account: account, environment: environment, options: .init(pastes: true), prompter: person)
                .commit()
        }
        return person.shown.value
    }

    /// With `otherwise`, that is the reply to whatever the script lacks.
    func playing<Result>(_ exchanges: [Exchange], otherwise: Response? = nil, _ body: () throws -> Result) rethrows
        -> Result
    {
        let pending = Shared(exchanges)
        harness.transport.answer { [provider] request in
            let next = pending.update { list in list.firstIndex { $0.matches(request) }.map { list.remove(at: $0) } }
            let exchange = next ?? provider.standing.first { $0.matches(request) }
            let isAccepted = (exchange?.accepts ?? provider.accepts)(request)
            guard isAccepted, let reply = exchange?.reply ?? otherwise else {
                let fields = "\(request.headers.fields) \(String(utf8: request.body))"
                Issue.record("\(isAccepted ? "Unexpected" : "Refused"): \(request.method) \(request.url) \(fields)")
                return Response(status: 418)
            }
            return reply
        }
        defer { #expect(pending.value.map(\.target) == [], "These were never asked for.") }
        return try body()
    }
}

private struct PastingPerson: Prompter {
    let answer: @Sendable (Form) -> String
    let shown = Shared<WebAddress?>(nil)
    let isInteractive = false

    func show(_ address: WebAddress) { shown.value = address }
    func say(_ message: String) {}
    func ask(_ question: String, hidden: Bool) -> String? { answer(shown.value?.parameters ?? []) }
}

@Sendable private func redirect(_ asked: Form) -> String {
    "\(asked["redirect_uri"] ?? "")?code=the-code&state=\(asked["state"] ?? "")"
}

extension Form {
    fileprivate var sorted: [String] { pairs.map { "\($0.name)=\($0.value)" }.sorted() }
}

extension Request {
    func bears(_ token: String) -> Bool { headers["Authorization"] == "Bearer \(token)" }

    /// Whether the form has exactly these fields. The value `*` stands for any.
    func sends(_ fields: String) -> Bool {
        let wanted = Form(parsing: fields)
        return Form(form.pairs.map { ($0.name, wanted[$0.name] == "*" ? "*" : $0.value) }).sorted == wanted.sorted
    }

    /// Whether it has an OAuth 1.0a signature by the app of `oauth1App`, and by this token if there is one.
    func isSigned(token: String?, verifier: String? = nil) -> Bool {
        guard let signed = SignedRequest(self) else { return false }
        return signed["oauth_signature_method"] == "HMAC-SHA1" && signed["oauth_consumer_key"] == "app-key"
            && signed["oauth_token"] == token && signed["oauth_verifier"] == verifier
            && signed.isSigned(consumerSecret: "app-secret", tokenSecret: token.map { "\($0)-secret" } ?? "")
    }
}

let oauth1App = #""consumer_key": "app-key", "consumer_secret": "app-secret""#
let oauth1Secrets = #""secrets": {\#(oauth1App), "token": "good-token", "token_secret": "good-token-secret"}"#

/// An OAuth 2 token reply.
func tokens(_ access: String, refresh: String? = nil, seconds: Int = 3600) -> String {
    let refresh = refresh.map { #", "refresh_token": "\#($0)""# } ?? ""
    return #"{"access_token": "\#(access)", "token_type": "bearer", "expires_in": \#(seconds)\#(refresh)}"#
}

/// A JSON array.
func array(_ members: String...) -> String { "[\(members.joined(separator: ", "))]" }

/// Queries that name no provider, and so must mean the same for all.
enum Query {
    static let me = "SELECT p.remote_id, p.handle, p.name, p.bio FROM accounts JOIN people p ON p.id = person_id"
    static let counts = "SELECT name, value FROM counts WHERE kind = 'person' ORDER BY name"
    static let timeline = "SELECT role, at, author, text FROM timeline ORDER BY at DESC, text"
    static let keys = "SELECT role, key FROM entries WHERE removed_at IS NULL ORDER BY key"
    static let collection = "SELECT role, type, title, creator, added_at FROM collection ORDER BY added_at DESC, title"
    static let follows = "SELECT role, handle FROM follows WHERE removed_at IS NULL ORDER BY handle"
    static let media = "SELECT DISTINCT type, url, alt FROM media ORDER BY url"
    static let tags = "SELECT DISTINCT tag FROM tags ORDER BY tag"
    static let reposts = """
        SELECT a.handle, p.text, b.handle, o.text FROM posts p JOIN posts o ON o.id = p.repost_of_id
        LEFT JOIN people a ON a.id = p.author_id LEFT JOIN people b ON b.id = o.author_id ORDER BY p.remote_id
        """
    static let quotes = "SELECT p.text, o.text FROM posts p JOIN posts o ON o.id = p.quote_of_id"

    static func post(_ id: String, _ columns: String) -> String {
        "SELECT \(columns) FROM posts WHERE remote_id = '\(id)'"
    }
}
