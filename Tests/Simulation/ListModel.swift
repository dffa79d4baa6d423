import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport

/// How one stream of the modelled provider behaves. It writes its own part of the descriptor.
struct ListStyle {
    enum Kind { case sinceTimeline, keyedTimeline, collection }
    enum Paging: CaseIterable { case cursor, link, url, page, offset, maxID, inclusiveMaxID }

    static let overlapRecords = 3
    static let overlapSeconds = 1800

    let name: String
    let kind: Kind
    var paging = Paging.cursor
    var pageSize = 20
    var every = "5m"
    var hasTotal = false
    var marksAreTimes = false
    var takesSince = true
    var hasOverlap = false
    var isConditional = false
    var fullEvery: String?
    var parent: String?

    var isPositional: Bool { paging == .page || paging == .offset }
    /// A deletion moves its pages, and nothing in a reply shows that.
    var hidesShifts: Bool { isPositional && !hasTotal }

    var descriptor: JSONValue {
        let total: JSONValue = hasTotal ? "$.total" : .null
        let pagingKeys: JSONValue =
            switch paging {
            case .cursor: ["type": "cursor", "param": "after", "next": "$.next", "total": total]
            case .link: ["type": "link"]
            case .url: ["type": "url", "next": "$.url"]
            case .page: ["type": "page", "param": "page", "total": total]
            case .offset: ["type": "offset", "param": "offset", "total": total]
            case .maxID: ["type": "max_id", "param": "below"]
            case .inclusiveMaxID: ["type": "max_id", "param": "up_to", "inclusive": true]
            }
        let overlap: JSONValue = marksAreTimes ? "\(Self.overlapSeconds)s" : JSONValue(Self.overlapRecords)
        let since: JSONValue = [
            "param": takesSince ? "since" : .null, "from": marksAreTimes ? "$.at" : "$.id",
            "overlap": hasOverlap ? overlap : .null,
        ]
        return [
            "type": kind == .collection ? "collection" : "timeline", "every": .string(every),
            "path": "/{me.id}/\(name)\(parent == nil ? "" : "/{parent.id}")", "records": "$.data",
            "shape": kind == .collection ? "thing" : "note", "paging": pagingKeys,
            "since": kind == .sinceTimeline ? since : .null, "conditional": .bool(isConditional),
            "full_every": JSONValue(fullEvery), "parent": JSONValue(parent),
        ]
    }
}

extension ListStyle {
    init(name: String, kind: Kind, parent: String? = nil, random: SeededRandomness) {
        self.init(name: name, kind: kind, parent: parent)
        paging = random.pick(
            Paging.allCases.filter { kind == .sinceTimeline || ($0 != .maxID && $0 != .inclusiveMaxID) })
        pageSize = random.number(in: 2...5)
        hasTotal = (isPositional || paging == .cursor) && random.chance(0.7)
        (marksAreTimes, takesSince) = (random.chance(0.4), random.chance(0.7))
        hasOverlap = kind == .sinceTimeline && !isPositional && random.chance(0.4)
        isConditional = !hasOverlap && random.chance(0.25)
        fullEvery = kind == .collection && random.chance(0.3) ? "2h" : nil
    }
}

/// One list as the provider holds it, and how it is served. It shares no code with the engine.
final class ListModel {
    struct Item {
        let id: Int
        /// Higher is nearer the top.
        var rank: Int
        let time: Instant
        var text: String
    }

    let style: ListStyle
    /// Top first.
    var items: [Item] = []
    /// Each deletion, so an id may stand here twice.
    var deleted: [Item] = []
    var pinned: Item?
    /// Made but not listed yet, with how many have been made since.
    var late: (item: Item, followers: Int)?
    var cursorEpoch = 0
    var moves = 0
    /// Whether it may now hide a live entry from a walk. It never hides one from two walks running.
    var mayMislead = true

    init(_ style: ListStyle) { self.style = style }

    func insert(_ item: Item) { items.insert(item, at: items.firstIndex { $0.rank < item.rank } ?? items.count) }

    func respond(to request: Request, shortPage: Bool, pretendingToBeEmpty: Bool) -> Response {
        let query = request.url.parameters
        var listed = pretendingToBeEmpty ? [] : items[...]
        if let since = query["since"] {
            let (time, id) = (Instant(parsing: since), Int(since))
            guard style.takesSince, style.marksAreTimes ? time != nil : id != nil else { return Response(status: 400) }
            listed = listed.prefix { item in time.map { item.time >= $0 } ?? (item.id > id ?? 0) }
        }
        let total = listed.count
        if let cursor = query["after"]?.split(separator: ".").compactMap({ Int($0) }) {
            guard cursor.count == 2, cursor[0] == cursorEpoch else {
                return Response(json: #"{"error":"expired"}"#, status: 400)
            }
            listed = listed.drop { $0.rank >= cursor[1] }
        }
        if let id = query["below"].flatMap({ Int($0) }) { listed = listed.drop { $0.id >= id } }
        if let id = query["up_to"].flatMap({ Int($0) }) { listed = listed.drop { $0.id > id } }
        listed = listed.dropFirst(Int(query["offset"] ?? "") ?? ((Int(query["page"] ?? "") ?? 1) - 1) * style.pageSize)
        let isTop = listed.count == total
        var page = Array(listed.prefix(shortPage && style.paging != .page ? 1 : style.pageSize))
        let next = page.count < listed.count ? page.last.map { "\(cursorEpoch).\($0.rank)" } : nil
        if isTop, let pinned { page.insert(pinned, at: 0) }
        // Like many real ones, these links forget the since parameter.
        let link = next.map { "\(request.url.origin)\(request.url.path)?after=\($0)" }
        let body: JSONValue = [
            "data": .array(
                page.map {
                    ["id": .number(String($0.id)), "at": .string($0.time.description), "text": .string($0.text)]
                }),
            "next": JSONValue(next), "url": JSONValue(link), "total": JSONValue(total),
        ]
        var response = Response(json: body.text)
        response.headers["Link"] = link.map { "<\($0)>; rel=\"next\"" }
        guard style.isConditional else { return response }
        let tag = "\"\(Fingerprint([body.text]).value)\""
        response.headers["ETag"] = tag
        return request.headers["If-None-Match"] == tag ? Response(status: 304, headers: ["ETag": tag]) : response
    }
}
