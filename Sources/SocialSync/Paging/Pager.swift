import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords
import SocialSyncSupport

/// Where a walk stands in a list, and how it gets to the next page. It knows nothing of HTTP, storage or time.
struct Pager: Equatable, Codable {
    enum Step: Equatable {
        case more
        /// Records have slid up past this page, so the walk goes back for them.
        case back
        case end
        /// The walk cannot go on from here, for this reason.
        case broken(String)
        /// Page after page is empty. The walk may go on from here in a later run.
        case tooManyEmptyPages
    }

    /// What is kept between runs. The rest starts afresh in each.
    private enum CodingKeys: String, CodingKey {
        case position, pages, total, checkpoint
        case emptyPagesTowardsEnd = "empty_pages"
        case largestPage = "largest_page"
        case steppedBackFrom = "stepped_back_from"
        case lastFullPosition = "last_full"
        case isProbing = "probing"
        case keysCheckpoint = "keys_checkpoint"
        case keysCheckpointHits = "keys_hits"
    }

    static let emptyPageLimit = 50
    private static let rewindLimit = 20
    private static let positionsRemembered = 32

    /// The link, cursor, page number, offset or id to ask for; nil for the top of the list.
    private(set) var position: String?
    private(set) var pages = 0
    /// How many records the provider last said that the list has.
    private(set) var total: Int?
    /// Counted across runs for `end_after_empty`, or runs with room for fewer requests would never reach the end.
    private var emptyPagesTowardsEnd: Int?
    private var largestPage = 0
    /// The digest of an earlier position. It moves up at each power of two of `pages`, so a loop of any length comes
    /// back to it in the end, also one that spans runs.
    private var checkpoint: Int?
    /// The same for the keys on a page, since a list may go round under ever new cursors.
    private var keysCheckpoint: Int?
    @Omittable private var keysCheckpointHits = 0
    private var steppedBackFrom: Int?
    /// That of the last page that had records; nil if that was the top.
    private var lastFullPosition: String?
    /// It has gone back to `lastFullPosition`, to see whether the provider still takes its cursors.
    @Omittable private(set) var isProbing = false

    /// Digests, which find a short loop at once.
    private var recentPositions: [Int] = []
    private var emptyPagesInARow = 0
    private var rewinds = 0
    private var lastKeys = 0
    private var repeatedPages = 0
    /// The digest of the last page, if it held nothing but rejects.
    private var lastRejects: Int?

    init() {}

    private var number: Int? { position.flatMap { Int($0) } }

    mutating func advance(past page: Page, paging: Paging) -> Step {
        pages += 1
        isProbing = false
        if !page.rows.isEmpty { lastFullPosition = position }

        largestPage = max(largestPage, page.rows.count)
        let shrinkage = noteTotal(page.total)
        if shrinkage > 0, rewinds < Self.rewindLimit, moveBack(records: shrinkage, paging: paging) {
            rewinds += 1
            return .back
        }
        if page.hasMore == false { return .end }
        if repeatsRejects(page), paging.firstPosition != nil, page.hasMore == nil { return .end }

        if let limit = paging.endAfterEmpty {
            let count = page.rows.isEmpty ? min(emptyPagesTowardsEnd ?? 0, limit) + 1 : 0
            emptyPagesTowardsEnd = count
            if count >= limit { return .end }
        }
        guard let next = position(after: page, paging: paging) else {
            return isCutOff(page, paging: paging) ? .broken("the reply has more pages but does not say where") : .end
        }
        if loops(to: next, page: page) { return .broken("paging goes round in a loop") }
        position = next
        emptyPagesInARow = page.rows.isEmpty ? emptyPagesInARow + 1 : 0
        return emptyPagesInARow < Self.emptyPageLimit ? .more : .tooManyEmptyPages
    }

    /// With no total, deletions since the last run cannot be seen, so a numbered walk takes up again one page earlier.
    /// It does so once for each position, or a run with room for one request would never get on.
    mutating func prepareToResume(paging: Paging) {
        guard paging.isBlindToShifts, let number, number > steppedBackFrom ?? -1 else { return }
        steppedBackFrom = number
        _ = moveBack(records: max(1, largestPage), paging: paging)
    }

    /// How often an empty last page at this position is worth checking, after `seen` records.
    func probesAllowed(paging: Paging, seen: Int) -> Int {
        guard paging.hasOpaquePositions, seen > 0, seen < total ?? .max else { return 0 }
        if lastFullPosition != nil { return 1 }
        // The top of the list takes no cursor, so its answer does not prove that the next one lives.
        return pages == 1 ? 2 : 0
    }

    /// False if the last page that had records was the top.
    mutating func stepBackToProbe() -> Bool {
        guard let lastFullPosition else { return false }
        goBack(to: lastFullPosition)
        isProbing = true
        return true
    }

    /// Going over the same pages again is then no sign of a loop.
    private mutating func goBack(to earlier: String) {
        position = earlier
        recentPositions = []
        checkpoint = nil
        keysCheckpoint = nil
        repeatedPages = 0
        lastRejects = nil
    }

    /// Returns by how many records the list has shrunk since the last page.
    private mutating func noteTotal(_ new: Int?) -> Int {
        guard let new else { return 0 }
        defer { total = new }
        return (total ?? new) - new
    }

    /// False if the paging has no numbers, or the walk is at the top.
    private mutating func moveBack(records: Int, paging: Paging) -> Bool {
        guard let number else { return false }
        let earlier: Int
        switch paging.style {
        case .page(let start, _): earlier = max(start, number - 1 - (records - 1) / max(1, largestPage))
        case .offset: earlier = max(0, number - records)
        default: return false
        }
        guard earlier < number else { return false }
        goBack(to: String(earlier))
        return true
    }

    private func position(after page: Page, paging: Paging) -> String? {
        let looksUnfinished = !page.rows.isEmpty || page.hasMore == true
        switch paging.style {
        case .single: return nil
        case .link, .url, .cursor: return page.next
        case .page(let start, _):
            let current = number ?? start
            let goesOn = if let count = page.pageCount { current - start + 1 < count } else { looksUnfinished }
            return goesOn ? String(current + 1) : nil
        case .offset(let step):
            let next = (number ?? 0) + (step ?? page.rows.count)
            let goesOn = if step != nil, let total { next < total } else { looksUnfinished }
            return goesOn ? String(next) : nil
        case .maxID(_, let isInclusive, let hasTies):
            return lastValue(on: page).flatMap { maxID(below: $0, isInclusive: isInclusive, hasTies: hasTies) }
        }
    }

    /// An advert's id may be anything, so the walk goes by the last trusted record for as long as that gets it further.
    private func lastValue(on page: Page) -> String? {
        if let next = page.next, next != position { return next }
        guard let untrusted = page.untrustedNext else { return page.next }
        guard let position, position.utf8.allSatisfy(\.isDigit) else { return untrusted }
        let isBelow = untrusted.utf8.allSatisfy(\.isDigit) && Mark.id(untrusted) <= .id(position)
        return isBelow ? untrusted : page.next
    }

    private func maxID(below last: String, isInclusive: Bool, hasTies: Bool) -> String? {
        guard last.utf8.allSatisfy(\.isDigit) else {
            // Text cannot be lowered by one, so the last page of an inclusive list is that record alone, once more.
            return isInclusive && last == position ? nil : last
        }
        let below = isInclusive ? last.decremented : last
        guard hasTies else { return below }
        // More records may share the last value, so it is asked for again until that gets the walk no further.
        let again = isInclusive ? last : last.incremented
        return again == nil || again == position ? below : again
    }

    /// Numbered pages end with an empty one, which never comes if each carries the same advert or pinned scrap.
    private mutating func repeatsRejects(_ page: Page) -> Bool {
        let digests = page.rows.compactMap { $0.reject.map { String($0.digest) } }
        let isAllRejects = !digests.isEmpty && digests.count == page.rows.count
        let digest = isAllRejects ? Fingerprint(digests).value : nil
        defer { lastRejects = digest }
        return digest != nil && digest == lastRejects
    }

    /// Whether a page with no next position is plainly not the last.
    private func isCutOff(_ page: Page, paging: Paging) -> Bool {
        if case .maxID = paging.style, page.next == nil, page.untrustedNext == nil, !page.rows.isEmpty { return true }
        return page.hasMore == true
    }

    private mutating func loops(to next: String, page: Page) -> Bool {
        // A server that ignores the page number repeats itself. Two alike may only mean that a page of records is new.
        let keys = page.rows.compactMap(\.key)
        let keysDigest = Fingerprint(keys).value
        repeatedPages = keysDigest == lastKeys && !keys.isEmpty ? repeatedPages + 1 : 0
        lastKeys = keysDigest
        if keysDigest == keysCheckpoint, !keys.isEmpty { keysCheckpointHits += 1 }
        if repeatedPages >= 3 || keysCheckpointHits >= 3 { return true }
        let digest = Fingerprint([next]).value
        if next == position || digest == checkpoint || recentPositions.contains(digest) { return true }
        recentPositions = recentPositions.suffix(Self.positionsRemembered - 1) + [digest]
        if pages.nonzeroBitCount == 1 {
            checkpoint = digest
            keysCheckpoint = keysDigest
            keysCheckpointHits = 0
        }
        return false
    }
}

extension Paging {
    /// Pages are numbered, so a deletion moves records between them, and no total shows that it has happened.
    var isBlindToShifts: Bool { firstPosition != nil && total == nil }

    /// What the first request sends as its position.
    var firstPosition: String? {
        switch style {
        case .page(let start, _): String(start)
        case .offset: "0"
        default: nil
        }
    }

    /// The provider makes them up, and so may let them expire.
    var hasOpaquePositions: Bool { if case .cursor = style { true } else { followsLinks } }

    var isSinglePage: Bool { if case .single = style { true } else { false } }

    var followsLinks: Bool {
        switch style {
        case .link, .url: true
        default: false
        }
    }

    /// Whether a complete walk sees as many records as `total` says. With a `step`, the total may count hidden ones.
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

    fileprivate var incremented: String? {
        guard let number = Int128(self), number < .max else { return nil }
        return String(number + 1)
    }
}
