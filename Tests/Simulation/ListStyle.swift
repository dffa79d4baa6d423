import SocialSyncJSON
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
    /// The account's profile tells how long the list is.
    var isCountedInProfile = false
    var marksRemovals = false
    /// With it the client chooses the size of a page, from `pageSize` up to this.
    var largestPage: Int?

    var isTimeline: Bool { kind != .collection }
    var pagesByID: Bool { paging == .maxID || paging == .inclusiveMaxID }
    /// Each reply says whether there is more. With any other paging, only an empty page tells the end.
    var linksPages: Bool { !isPositional && !pagesByID }
    /// The provider tells how long the list is, in one way or another.
    var hasFigure: Bool { hasTotal || isCountedInProfile }
    var isPositional: Bool { paging == .page || paging == .offset }
    /// A deletion moves its pages, and nothing in a reply shows that.
    var hidesShifts: Bool { isPositional && !hasTotal }

    func descriptor(for traits: ProviderModel.Traits) -> JSONValue {
        let size: JSONValue = ["param": "limit", "first": JSONValue(pageSize), "most": JSONValue(largestPage)]
        let sizeKey = largestPage == nil || !traits.usesLaterKeys ? [] : [("size", size)]
        let total: JSONValue = hasTotal ? "$.total" : .null
        let pagingKeys: KeyValuePairs<String, JSONValue> =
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
        let shape: JSONValue = kind == .collection ? "thing" : "note"
        let unlessAdvert: JSONValue = [["when": ["$.advert": .null], "shape": shape]]
        let keys: JSONValue = [
            "type": kind == .collection ? "collection" : "timeline", "every": .string(every),
            "path": "/{me.id}/\(name)\(parent == nil ? "" : "/{parent.id}")", "records": "$.data",
            "shape": traits.isHostile ? unlessAdvert : shape, "paging": .object(pagingKeys.map { ($0, $1) } + sizeKey),
            "since": kind == .sinceTimeline ? since : .null, "conditional": .bool(isConditional),
            "full_every": JSONValue(fullEvery), "parent": JSONValue(parent),
            "expected": isCountedInProfile && traits.usesLaterKeys ? .string(name) : .null,
            "removals": marksRemovals && traits.usesLaterKeys ? true : .null,
        ]
        return keys.droppingNulls
    }
}

extension ListStyle {
    init(name: String, kind: Kind, parent: String? = nil, random: SeededRandomness) {
        self.init(name: name, kind: kind, parent: parent)
        paging = random.pick(
            Paging.allCases.filter { kind == .sinceTimeline || ($0 != .maxID && $0 != .inclusiveMaxID) })
        pageSize = random.number(in: 2...5)
        hasTotal = (isPositional || paging == .cursor) && random.chance(0.7)
        marksAreTimes = random.chance(0.4)
        takesSince = random.chance(0.7)
        hasOverlap = kind == .sinceTimeline && !isPositional && random.chance(0.4)
        isConditional = !hasOverlap && random.chance(0.25)
        fullEvery = kind == .collection && random.chance(0.3) ? "2h" : nil
    }

    /// One of each sort of stream. A child comes with its parent.
    static func families(random: SeededRandomness) -> [[ListStyle]] {
        [
            [ListStyle(name: "posts", kind: .sinceTimeline, random: random)],
            [ListStyle(name: "likes", kind: .keyedTimeline, random: random)],
            [ListStyle(name: "shelf", kind: .collection, random: random)],
            [
                ListStyle(name: "lists", kind: .collection, random: random),
                ListStyle(name: "members", kind: .collection, parent: "lists", random: random),
            ],
        ]
    }
}
