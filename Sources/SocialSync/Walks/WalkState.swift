import SocialSyncJSON
import SocialSyncRecords
import SocialSyncSupport

/// What is known of one list between runs.
struct WalkState: Equatable {
    var asked = Asked()
    /// The stream's type, paging and `since` parameter when the positions and marks below were taken.
    var style: [String] = []
    /// Counts walks from the top. Each entry notes the last pass that saw it.
    var pass = 0
    var firstPass = 1
    /// Newest first. A collection has at most one.
    var gaps: [Gap] = []
    var marks = RecentMarks()
    var validator: Validator?
    /// The start of the run that ended the last walk. Nil while one is under way.
    var polledAt: Instant?
    /// When a child's list last failed, unless a walk has ended since.
    var failedAt: Instant?
    var fullWalkAt: Instant?
    var hasSeveralPages = false
    /// Some entries have been missed once, and wait for a second walk.
    var hasMisses = false
    /// As it was when the top of the list was read, since a walk that spans runs misses what is added there later.
    var parentVersion: String?
    /// The last run spent all it had on the head, and none on the gaps that were waiting.
    var isStarved = false

    var lastTurn: Instant { failedAt ?? polledAt ?? .distantPast }
}

/// A walk that has not reached its end: the stretch from `cursor` down to `floor` is still to fetch.
struct Gap: Equatable {
    enum Floor: Equatable {
        case mark(Mark)
        /// The entries that were in the list before this pass.
        case entries(before: Int)

        /// Below every id.
        static let start = Floor.mark(.id(""))
    }

    var pass: Int
    /// Where covered records begin. Nil once all that is left is history, which `backfill` may bound.
    var floor: Floor?
    /// It goes on past its floor to the end of the list.
    var isFull: Bool
    var cursor = Cursor()
    /// How many records it has seen, and the time of the last.
    var count = 0
    var oldest: Instant?
    /// The last keys it saw, by which a newer walk can tell that it has come this far.
    var edge: [String] = []
    /// Of its first page; it counts once the walk is complete.
    var validator: Validator?
}

/// An ETag, which holds for one URL only.
struct Validator: Equatable, Sendable {
    let url: Int
    let tag: String
}

extension WalkState {
    init(json text: String?) {
        guard let node = text.flatMap({ try? JSONNode(parsing: $0.bytes) }) else { return }
        asked = Asked(text: node["asked"]?.string ?? "")
        style = node["style"]?.elements.compactMap(\.string) ?? []
        (pass, firstPass) = (node["pass"]?.int ?? 0, node["first_pass"]?.int ?? 1)
        gaps = node["gaps"]?.elements.map(Gap.init) ?? []
        marks.sightings = (node["marks"]?.elements ?? []).compactMap { pair in
            guard let mark = Mark(pair.elements.first), let time = pair.elements.last?.instant else { return nil }
            return RecentMarks.Sighting(mark: mark, time: time)
        }
        (validator, failedAt) = (Validator(node["etag"]), node["failed_at"]?.instant)
        (polledAt, fullWalkAt) = (node["polled_at"]?.instant, node["full_walk_at"]?.instant)
        (hasSeveralPages, hasMisses) = (node["several_pages"]?.bool == true, node["misses"]?.bool == true)
        (parentVersion, isStarved) = (node["parent_version"]?.string, node["starved"]?.bool == true)
    }

    var json: String {
        let object: JSONValue = [
            "asked": .string(asked.text), "style": .array(style.map(JSONValue.string)), "pass": JSONValue(pass),
            "first_pass": JSONValue(firstPass), "gaps": .array(gaps.map(\.json)),
            "marks": .array(marks.sightings.map { [$0.mark.json, JSONValue($0.time.milliseconds)] }),
            "etag": validator?.json ?? .null, "polled_at": JSONValue(polledAt?.milliseconds),
            "full_walk_at": JSONValue(fullWalkAt?.milliseconds), "several_pages": .bool(hasSeveralPages),
            "misses": .bool(hasMisses), "parent_version": JSONValue(parentVersion), "starved": .bool(isStarved),
            "failed_at": JSONValue(failedAt?.milliseconds),
        ]
        return object.droppingNulls.text
    }
}

extension Gap {
    fileprivate init(_ node: JSONNode) {
        let floor = Mark(node["above_mark"]).map(Floor.mark) ?? node["above_pass"]?.int.map(Floor.entries)
        self.init(pass: node["pass"]?.int ?? 0, floor: floor, isFull: node["full"]?.bool == true)
        (cursor.position, cursor.pages, cursor.total) = (
            node["position"]?.string, node["pages"]?.int ?? 0, node["total"]?.int
        )
        (cursor.largestPage, cursor.checkpoint) = (node["largest_page"]?.int ?? 0, node["checkpoint"]?.int)
        cursor.steppedBackFrom = node["stepped_back_from"]?.int
        (count, oldest, validator) = (node["count"]?.int ?? 0, node["oldest"]?.instant, Validator(node["etag"]))
        edge = node["edge"]?.elements.compactMap(\.string) ?? []
    }

    fileprivate var json: JSONValue {
        let floorMember: (String, JSONValue) =
            switch floor {
            case .mark(let mark): ("above_mark", mark.json)
            case .entries(let pass): ("above_pass", JSONValue(pass))
            case nil: ("above_mark", .null)
            }
        let object: JSONValue = [
            "pass": JSONValue(pass), floorMember.0: floorMember.1, "full": .bool(isFull),
            "position": JSONValue(cursor.position), "pages": JSONValue(cursor.pages), "total": JSONValue(cursor.total),
            "largest_page": JSONValue(cursor.largestPage), "checkpoint": JSONValue(cursor.checkpoint),
            "stepped_back_from": JSONValue(cursor.steppedBackFrom), "count": JSONValue(count),
            "oldest": JSONValue(oldest?.milliseconds), "edge": .array(edge.map(JSONValue.string)),
            "etag": validator?.json ?? .null,
        ]
        return object.droppingNulls
    }
}

extension Mark {
    /// An id is kept as a string, and a time as a number.
    fileprivate init?(_ node: JSONNode?) {
        guard let mark = node?.string.map(Mark.id) ?? node?.instant.map(Mark.time) else { return nil }
        self = mark
    }

    fileprivate var json: JSONValue {
        switch self {
        case .id(let id): .string(id)
        case .time(let time): JSONValue(time.milliseconds)
        }
    }
}

extension Validator {
    fileprivate init?(_ node: JSONNode?) {
        guard let url = node?["url"]?.int, let tag = node?["tag"]?.string else { return nil }
        self.init(url: url, tag: tag)
    }

    fileprivate var json: JSONValue { ["url": JSONValue(url), "tag": .string(tag)] }
}

extension JSONNode {
    /// A time kept as milliseconds.
    var instant: Instant? { int.map(Instant.init(milliseconds:)) }
}
