import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport

/// One list as the provider holds it, and how it is served. It shares no code with the engine.
final class ListModel {
    struct Item {
        var id: Int
        /// Higher is nearer the top.
        var rank: Int
        var time: Instant
        var text: String

        var members: [(String, JSONValue)] {
            [("id", .number(String(id))), ("at", .string(time.description)), ("text", .string(text))]
        }
    }

    /// A reply before it is written out.
    struct Page {
        /// All that the request's `since` lets through.
        let matching: [Item]
        var records: [Item]
        /// What later pages would hold.
        var rest: [Item]
        /// Shown above the records.
        var pinned: Item?
        var next: String?
        var total: Int
        /// Whether the request named no position.
        let isFirst: Bool
        let hasSince: Bool
        /// Of the request's cursor.
        let epoch: Int?
    }

    /// Added to the rank of a record that stays above all later ones.
    static let rankOnTop = 1 << 40

    let style: ListStyle
    /// Nil for an honest provider.
    let tricks: ListTricks?
    /// Top first.
    var items: [Item] = []
    /// Each deletion, so an id may stand here twice.
    var deleted: [Item] = []
    var pinned: Item?
    /// Made but not listed yet, with how many have been made since.
    var late: (item: Item, followers: Int)?
    /// A cursor of an earlier epoch has expired.
    var cursorEpoch = 0
    var moves = 0
    /// Whether it may now hide a live entry from a walk. An honest provider never hides one from two walks running.
    var mayMislead = true

    init(_ style: ListStyle, tricks: ListTricks?) {
        self.style = style
        self.tricks = tricks
    }

    /// The records that have an id.
    var records: [Item] { items.filter { tricks?.husks.contains($0.id) != true } }

    var countInProfile: Int { records.count + (tricks?.privateRecords ?? 0) }

    func insert(_ item: Item) { items.insert(item, at: items.firstIndex { $0.rank < item.rank } ?? items.count) }

    func respond(to request: Request, shortPage: Bool, pretendingToBeEmpty: Bool) -> Response {
        guard var page = page(for: request.url, isShort: shortPage) else { return Response(status: 400) }
        if let epoch = page.epoch, epoch != cursorEpoch, tricks?.isPlaying(.deadCursor) != true {
            return Response(json: #"{"error":"expired"}"#, status: 400)
        }
        if pretendingToBeEmpty {
            tricks?.noteEmptyList(inPlaceOf: page)
            page.empty()
            page.total = 0
        }
        if let failure = tricks?.failure(inPlaceOf: page) { return failure }
        tricks?.distort(&page, of: self)
        return reply(with: page, to: request)
    }

    /// Nil if a parameter is not one that the provider takes.
    private func page(for url: WebAddress, isShort: Bool) -> Page? {
        func number(_ name: String) -> Int? { url[parameter: name].flatMap { Int($0) } }
        let since = url[parameter: "since"]
        guard let matching = items(since: since) else { return nil }
        let size = number("limit") ?? style.pageSize
        guard size >= 1, size <= style.largestPage ?? style.pageSize else { return nil }
        var listed = matching[...]
        let cursor = url[parameter: "after"]?.split(separator: ".").compactMap { Int($0) }
        if let cursor {
            guard cursor.count >= 2 else { return nil }
            listed = listed.drop { $0.rank >= cursor[1] }
        }
        if let id = number("below") { listed = listed.drop { $0.id >= id } }
        if let id = number("up_to") { listed = listed.drop { $0.id > id } }
        let offset = number("offset") ?? ((number("page") ?? 1) - 1) * style.pageSize
        listed = listed.dropFirst(offset)
        let records = Array(listed.prefix(isShort && style.paging != .page ? 1 : size))
        let rest = Array(listed.dropFirst(records.count))
        return Page(
            matching: matching, records: records, rest: rest, pinned: listed.count == matching.count ? pinned : nil,
            next: rest.isEmpty ? nil : records.last.map { "\(cursorEpoch).\($0.rank)" }, total: matching.count,
            isFirst: cursor == nil && offset == 0 && number("below") == nil && number("up_to") == nil,
            hasSince: since != nil, epoch: cursor?.first)
    }

    private func items(since: String?) -> [Item]? {
        guard let since else { return items }
        guard style.takesSince else { return nil }
        if style.marksAreTimes { return Instant(parsing: since).map { time in items.filter { $0.time >= time } } }
        return Int(since).map { id in items.filter { $0.id > id } }
    }

    private func reply(with page: Page, to request: Request) -> Response {
        let shown = [page.pinned].compactMap(\.self) + page.records
        let rows = tricks?.rows(for: shown) ?? shown.map { .object($0.members) }
        // Like many real ones, these links forget the since parameter.
        let link = page.next.map { "\(request.url.origin)\(request.url.path)?after=\($0)" }
        let body: JSONValue = [
            "data": .array(rows), "next": JSONValue(page.next), "url": JSONValue(link), "total": JSONValue(page.total),
        ]
        var response = Response(json: body.text)
        response.headers["Link"] = link.map { "<\($0)>; rel=\"next\"" }
        guard style.isConditional else { return response }
        let tag = "\"\(Fingerprint([body.text]).value)\""
        response.headers["ETag"] = tag
        return request.headers["If-None-Match"] == tag ? Response(status: 304, headers: ["ETag": tag]) : response
    }
}

extension ListModel.Page {
    /// Makes it the last page, with nothing on it.
    mutating func empty() {
        records = []
        rest = []
        pinned = nil
        next = nil
    }
}
