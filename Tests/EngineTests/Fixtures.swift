import SocialSync
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

extension Harness {
    /// An account `a` (and any `others`) of a provider whose posts are `{"id": …, "text": …, "at": …}`.
    convenience init(
        streams: String, descriptor: String = "", shapes: String = "", account: String = "", others: [String] = [],
        http: String = "", handler: @escaping FakeTransport.Handler
    ) throws {
        try self.init(config: Self.config(account: account, others: others, http: http), handler: handler)
        try describe(streams: streams, descriptor: descriptor, shapes: shapes)
    }

    func describe(streams: String, descriptor: String = "", shapes: String = "") throws {
        try folder.write(
            """
            {"format": 1, "id": "test", "base_url": "http://127.0.0.1", \(descriptor)
             "shapes": {\(shapes)
               "user": {"kind": "person", "id": "$.id", "handle": "$.handle", "bio": "$.bio",
                        "counts": {"followers": "$.followers"}},
               "note": {"kind": "post", "id": "$.id", "text": "$.text", "created_at": "$.at", "tags": "$.tags",
                        "author": {"shape": "user", "from": "$.author"}, "quote_of": {"shape": "note", "from": "$.quote"}},
               "thing": {"kind": "item", "type": "thing", "id": "$.id"}},
             "streams": {\(streams)}}
            """, to: "providers/test.json")
    }

    func configure(account: String) throws { try folder.write(Self.config(account: account), to: "config.json") }

    private static func config(account: String, others: [String] = [], http: String = "") -> String {
        let accounts = (["a"] + others).map {
            #""\#($0)": {"provider": "test", \#(account.replacing("NAME", with: $0))}"#
        }
        return #"{"http": {\#(http)}, "accounts": {\#(accounts.joined(separator: ","))}}"#
    }

    @discardableResult
    func force(_ only: String..., maxRequests: Int? = nil) throws -> SyncReport {
        try sync(after: .seconds(1)) {
            $0.only = only
            $0.force = true
            $0.maxRequests = maxRequests
        }
    }

    func answer(_ json: String, status: Int = 200, headers: Headers = [:]) {
        transport.answer { _ in Response(json: json, status: status, headers: headers) }
    }

    /// That of the last stream in the config.
    var status: StreamStatus { get throws { try #require(try engine().status().last) } }

    var live: [String] {
        get throws { try rows("SELECT key FROM entries WHERE removed_at IS NULL ORDER BY length(key), key") }
    }
    var removed: [String] {
        get throws { try rows("SELECT key FROM entries WHERE removed_at IS NOT NULL ORDER BY key") }
    }
    var states: [String] { get throws { try rows("SELECT state FROM streams ORDER BY account, stream") } }
    var lastError: String {
        get throws { try rows("SELECT last_error FROM streams WHERE last_error IS NOT NULL").joined() }
    }
}

/// A list of ids, top first, served two to a page by cursor, page number or offset.
final class Feed: Sendable {
    let ids: Shared<[Int]>
    /// Runs after each reply has been made.
    let afterReply = Shared<@Sendable (Request) -> Void>({ _ in })

    init(_ ids: some Sequence<Int>) { self.ids = Shared(Array(ids)) }

    func prepend(_ new: Int...) { ids.update { $0 = new + $0 } }
    func remove(_ id: Int) { ids.update { $0.removeAll { $0 == id } } }

    @Sendable func respond(_ request: Request) -> Response { respond(request) { _ in } }

    /// `change` is given the page's records as JSON.
    func respond(_ request: Request, change: (inout [String]) -> Void) -> Response {
        defer { afterReply.value(request) }
        func number(_ name: String) -> Int? { request.url[parameter: name].flatMap { Int($0) } }
        let listed = ids.value.filter { $0 > number("since") ?? 0 }
        let start =
            number("after").map { (listed.firstIndex(of: $0) ?? listed.count) + 1 } ?? number("offset")
            ?? ((number("page") ?? 1) - 1) * 2
        let page = listed.dropFirst(start).prefix(2)
        let next = start + 2 < listed.count ? page.last.map(String.init) : nil
        var records = page.map { #"{"id": \#($0)}"# }
        change(&records)
        let data = records.joined(separator: ",")
        return Response(json: #"{"data": [\#(data)], "next": \#(next ?? "null"), "total": \#(listed.count)}"#)
    }
}

let byCursor = #""paging": {"type": "cursor", "param": "after", "next": "$.next"}"#
let byPage = #""paging": {"type": "page", "param": "page"}"#
let sinceID = #""since": {"param": "since", "from": "$.id"}"#

func timeline(_ keys: String..., named name: String = "s") -> String {
    #""\#(name)": {"type": "timeline", "path": "/\#(name)", "records": "$.data", "shape": "note", \#(keys.joined(separator: ","))}"#
}

func collection(_ keys: String..., named name: String = "s") -> String {
    #""\#(name)": {"type": "collection", "path": "/\#(name)", "records": "$.data", "shape": "thing", \#(keys.joined(separator: ","))}"#
}

func texts(_ numbers: some Sequence<Int>) -> [String] { numbers.map(String.init) }

extension Harness {
    /// Changes the database behind the engine's back.
    func execute(_ sql: String) throws {
        try Database(path: folder.path + "/social.db", isReadOnly: false).execute(script: sql)
    }
}
