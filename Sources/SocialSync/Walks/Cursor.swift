import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncSupport

/// Where one walk stands in a list, and how it moves on. It knows nothing of HTTP, storage or time.
struct Cursor: Equatable {
    enum Step: Equatable {
        case more
        /// Records have slid up past this page, so the walk goes back for them.
        case back
        case end
        /// The walk cannot go on from here.
        case broken(String)
        /// Page after page is empty. The walk may go on in a later run.
        case barren
    }

    static let emptyPageLimit = 50
    private static let rewindLimit = 20

    /// The link, cursor, page number, offset or id to ask for; nil for the top of the list.
    var position: String?
    var pages = 0
    var total: Int?
    var largestPage = 0
    /// An earlier position, moved at each power of two, which finds a loop that spans runs.
    var checkpoint: Int?
    var steppedBackFrom: Int?

    private var visited: Set<Int> = []
    private var emptyPages = 0
    private var rewinds = 0
    private var lastKeys = 0
    private var repeats = 0

    init() {}

    mutating func advance(past page: Page, paging: Paging) -> Step {
        pages += 1
        largestPage = max(largestPage, page.rows.count)
        let shrinkage = total.flatMap { before in page.total.map { before - $0 } } ?? 0
        total = page.total ?? total
        if shrinkage > 0, rewinds < Self.rewindLimit, moveBack(records: shrinkage, paging: paging) {
            rewinds += 1
            return .back
        }
        guard page.hasMore != false, let next = next(after: page, paging: paging) else {
            let isCut = page.hasMore == true || (paging.type == "max_id" && page.next == nil && !page.rows.isEmpty)
            return isCut && page.hasMore != false ? .broken("the reply has more pages but does not say where") : .end
        }
        if loops(to: next, page: page) { return .broken("paging goes round in a loop") }
        position = next
        emptyPages = page.rows.isEmpty ? emptyPages + 1 : 0
        return emptyPages < Self.emptyPageLimit ? .more : .barren
    }

    /// With no total, deletions since the last run cannot be seen, so a numbered walk takes up again one page earlier.
    /// It does so once for each position, or a run with room for one request would never get on.
    mutating func prepareToResume(paging: Paging) {
        guard paging.isBlindToShifts, let number = position.flatMap({ Int($0) }), number > steppedBackFrom ?? -1
        else { return }
        steppedBackFrom = number
        _ = moveBack(records: max(1, largestPage), paging: paging)
    }

    private mutating func moveBack(records: Int, paging: Paging) -> Bool {
        guard let number = position.flatMap({ Int($0) }) else { return false }
        let earlier: Int
        switch paging.style {
        case .page(let start, _): earlier = max(start, number - 1 - (records - 1) / max(1, largestPage))
        case .offset: earlier = max(0, number - records)
        default: return false
        }
        guard earlier < number else { return false }
        (position, visited, checkpoint, repeats) = (String(earlier), [], nil, 0)
        return true
    }

    private func next(after page: Page, paging: Paging) -> String? {
        let number = position.flatMap { Int($0) }
        let goesOn = !page.rows.isEmpty || page.hasMore == true
        switch paging.style {
        case .single: return nil
        case .link, .url, .cursor: return page.next
        case .page(let start, _):
            let current = number ?? start
            return page.pageCount.map { current - start + 1 < $0 } ?? goesOn ? String(current + 1) : nil
        case .offset(let step):
            let next = (number ?? 0) + (step ?? page.rows.count)
            return (step == nil ? nil : total).map { next < $0 } ?? goesOn ? String(next) : nil
        case .maxID(_, let isInclusive, let hasTies):
            guard let last = page.next else { return nil }
            let isNumber = last.utf8.allSatisfy(\.isDigit)
            let below = isInclusive && isNumber ? last.decremented : last
            guard hasTies, isNumber else { return !isNumber && isInclusive && last == position ? nil : below }
            let again = isInclusive ? last : Int128(last).flatMap { $0 < .max ? String($0 + 1) : nil }
            return again == position || again == nil ? below : again
        }
    }

    private mutating func loops(to next: String, page: Page) -> Bool {
        // A server that ignores the page number repeats itself. Two alike may only mean that a page of records is new.
        let keys = Fingerprint(page.rows.compactMap(\.key)).value
        repeats = keys == lastKeys && page.rows.contains { $0.key != nil } ? repeats + 1 : 0
        lastKeys = keys
        let mark = Fingerprint([next]).value
        if repeats >= 3 || next == position || mark == checkpoint || !visited.insert(mark).inserted { return true }
        if pages.nonzeroBitCount == 1 { checkpoint = mark }
        return false
    }
}

extension Paging {
    /// Pages are positions, and no total shows when a deletion has moved them.
    var isBlindToShifts: Bool { (type == "page" || type == "offset") && total == nil }

    /// What the first request sends as its position.
    var firstPosition: String? {
        switch style {
        case .page(let start, _): String(start)
        case .offset: "0"
        default: nil
        }
    }

    var followsLinks: Bool { type == "link" || type == "url" }

    /// Whether a complete walk sees as many records as `total` says.
    var totalIsExact: Bool { if case .offset(step: .some) = style { false } else { true } }
}

extension String {
    /// One less, for decimal digits of any length; nil for zero.
    fileprivate var decremented: String? {
        var digits = bytes
        guard let index = digits.lastIndex(where: { $0 != "0" }) else { return nil }
        digits[index] -= 1
        for later in digits.indices.dropFirst(index + 1) { digits[later] = UInt8(ascii: "9") }
        return String(utf8: digits.drop { $0 == "0" }).nonEmpty ?? "0"
    }
}
