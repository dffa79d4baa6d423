import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords
import SocialSyncSupport

/// The page that a walk wants next.
struct PagePosition: Equatable, Sendable {
    /// Nil for the top of the list.
    var position: String?
    var since: Mark?
    var validator: Validator?
}

/// One run's work on one list: first its head, then its gaps, newest first. It only decides; others fetch and store.
///
/// The head is the first page of a new gap that reaches down to what is already covered. So the watermark can move with
/// that page, while whatever lies between is on record until it has been fetched. docs/architecture.md has an example.
struct Walk {
    /// What a page came to.
    struct Progress {
        /// The generation that saw its entries.
        let generation: Int
        /// A whole collection has been seen, so what it did not list is missing.
        var isComplete = false
        /// Why the walk cannot go on.
        var fault: String?
    }

    /// An ETag speaks for one page, so the later pages of a collection are read at least this often.
    private static let longestTrustInFirstPage = Duration.days(7)
    private static let restartLimit = 2

    private(set) var state: WalkState
    private let stream: Stream
    private let parentVersion: String?
    /// The start of the run.
    private let start: Instant
    /// The gap that the top of the list will open, until that page has come.
    private var head: Gap?
    private var headValidator: Validator?
    /// One page of a gap goes before the head.
    private var headWaits = false
    /// The generation whose cursor was given in this run. Any other cursor may have expired.
    private var freshGeneration: Int?
    /// By the gap's generation. A collection's are counted together, since each of its restarts is a new generation.
    private var restarts: [Int: Int] = [:]

    private var definition: StreamDefinition { stream.definition }
    private var isCollection: Bool { definition.type == .collection }

    init(
        _ stream: Stream, fingerprint: RequestFingerprint, state: WalkState = WalkState(), parentVersion: String? = nil,
        start: Instant, isForcedFull: Bool = false
    ) {
        self.stream = stream
        self.state = state
        self.parentVersion = parentVersion
        self.start = start
        adapt(to: fingerprint)
        for index in self.state.gaps.indices where isOpen(self.state.gaps[index]) {
            self.state.gaps[index].pager.prepareToResume(paging: definition.paging)
        }
        planHead(isForcedFull: isForcedFull)
    }

    // MARK: Where it stands

    /// Nil when there is nothing left to fetch.
    var nextPage: PagePosition? {
        guard let gap = nextGap else { return nil }
        return PagePosition(position: gap.pager.position, since: gap.since, validator: isAtHead ? headValidator : nil)
    }

    var openGaps: Int { state.gaps.count(where: isOpen) }

    /// How far the gap in hand has come, where the provider tells a total.
    var fraction: Double? {
        guard let gap = firstOpenGap, let total = gap.pager.total else { return nil }
        return min(1, Double(gap.count) / Double(max(1, total)))
    }

    /// The next request carries a position that may have expired.
    var isResuming: Bool {
        guard !isAtHead, let gap = firstOpenGap else { return false }
        return !gap.isAtTop && gap.generation != freshGeneration
    }

    /// No run asks for the head while the newest gap is open and is a collection's, or has yet to meet a record.
    var gapStandsInForHead: Bool {
        guard let gap = firstOpenGap else { return false }
        return isCollection || gap.isAtTop || (gap.count == 0 && gap.floor == nil)
    }

    /// Whether an entry that is seen again must note this generation. A walk that goes by marks alone is spared that.
    var notesSightings: Bool { definition.since == nil || state.firstGeneration > 1 }

    /// Of a child's lists, the one that has waited longest goes first.
    var lastAttemptAt: Instant { state.failedAt ?? state.polledAt ?? .distantPast }

    /// Whether a child's list has work to do. Without a version to go by, that is up to `isIntervalOver`.
    func isDue(isIntervalOver: (_ polledAt: Instant) -> Bool) -> Bool {
        guard let polledAt = state.polledAt, openGaps == 0, parentVersion == state.parentVersion else { return true }
        return (parentVersion == nil || state.hasMisses) && isIntervalOver(polledAt)
    }

    /// For each row, its key if `accept` must know whether that has been seen. A walk by ids needs none.
    func keysToLookUp(in page: Page) -> [String?] {
        let goesByEntries = if case .entries = nextGap?.floor { true } else { definition.since == nil }
        return page.rows.map { goesByEntries || $0.mark?.isTime == true ? $0.key : nil }
    }

    private var isAtHead: Bool { head != nil && !headWaits }
    private var firstOpenIndex: Int? { state.gaps.firstIndex(where: isOpen) }
    private var firstOpenGap: Gap? { state.gaps.first(where: isOpen) }
    private var nextGap: Gap? { isAtHead ? head : firstOpenGap }

    /// History rests where it has met the `backfill` bound, and goes on if that is raised.
    private func isOpen(_ gap: Gap) -> Bool {
        guard !isCollection, gap.floor == nil, !gap.isAtTop else { return true }
        switch stream.backfill {
        case nil: return true
        case .records(let limit): return gap.count < limit
        case .duration(let span): return (gap.oldest ?? start) >= start - span
        }
    }

    // MARK: What happens to it

    /// Takes in the page that `nextPage` asked for. `lastSeen` answers `keysToLookUp`.
    mutating func accept(_ page: Page, lastSeen: [Int?], validator: Validator?, now: Instant) -> Progress {
        let isHead = isAtHead
        if isHead { openHead(validator: validator) }
        guard let index = isHead ? 0 : firstOpenIndex else { return Progress(generation: state.generation) }
        if !isHead {
            state.gapGoesFirst = false
            headWaits = false
        }
        if state.gaps[index].isAtTop { noteTop() }
        let coverage = Coverage(
            page: page, lastSeen: lastSeen, firstGeneration: state.firstGeneration, definition: definition)
        let progress = advanceGap(at: index, over: coverage, isHead: isHead, now: now)
        // A gap that went first may have changed what is covered.
        if !isHead, let waiting = head { head = newHead(isFull: waiting.isFull) }
        if progress.fault == nil { noteEndIfDone() }
        return progress
    }

    /// The provider has nothing to tell of the page that was asked for, so what is stored stays as it is.
    mutating func acceptNothing() {
        if nextPage?.position == nil { noteTop() }
        head = nil
        noteEndIfDone()
    }

    /// Gives up a position that the provider no longer takes. False if there is none, or it has been done too often.
    mutating func restart() -> Bool {
        guard !isAtHead, let index = firstOpenIndex, !state.gaps[index].isAtTop else { return false }
        let generation = isCollection ? 0 : state.gaps[index].generation
        guard restarts[generation, default: 0] < Self.restartLimit else { return false }
        restarts[generation, default: 0] += 1
        rewindToTop(at: index)
        if isCollection { head = newHead(isFull: true) }
        return true
    }

    /// A list or gap that fails has had its turn, or it would go first every time and keep the rest from theirs.
    mutating func noteFailure(at now: Instant) {
        if stream.parent != nil { state.failedAt = now }
        state.gapGoesFirst = false
    }

    mutating func noteMisses(unconfirmed: Int) { state.hasMisses = unconfirmed > 0 }

    /// After a long wait, a cursor is no safer than one from an earlier run.
    mutating func distrustCursor() { freshGeneration = nil }
}

// MARK: Before the first request

extension Walk {
    /// Drops what the stored state says of settings or a descriptor that have changed since.
    private mutating func adapt(to fingerprint: RequestFingerprint) {
        if fingerprint.differs(from: state.fingerprint.rawValue) {
            state = WalkState(generation: state.generation, firstGeneration: state.generation + 1)
        }
        let style = ListStyle(definition)
        if let earlier = state.style, earlier != style {
            if earlier.since != style.since {
                // The old marks may mean something else now, but the entries still show what is covered.
                state.watermarks = Watermarks()
                for index in state.gaps.indices where state.gaps[index].floor != nil {
                    state.gaps[index].floor = .entries(before: state.gaps[index].generation)
                }
            }
            for index in state.gaps.indices.reversed() { rewindToTop(at: index) }
        }
        state.fingerprint = fingerprint
        state.style = style
    }

    private mutating func planHead(isForcedFull: Bool) {
        guard isForcedFull || !gapStandsInForHead else { return }
        let isFullUnderWay = state.gaps.contains { $0.isFull && isOpen($0) }
        let isFullDue = isForcedFull || (!isFullUnderWay && stream.fullEvery.map(isFullWalkOlder) == true)
        let isAlwaysFull = isCollection && stream.fullEvery == nil
        head = newHead(isFull: isFullDue || isAlwaysFull)
        headWaits = state.gapGoesFirst && openGaps > 0 && !isForcedFull
        let hidesLaterPages =
            isAlwaysFull && state.hasSeveralPages && isFullWalkOlder(than: Self.longestTrustInFirstPage)
        if !isFullDue, !hidesLaterPages, !state.hasMisses, openGaps == 0 { headValidator = state.validator }
    }

    private func isFullWalkOlder(than interval: Duration) -> Bool {
        interval.hasPassed(since: state.fullWalkAt ?? .distantPast, at: start)
    }

    private func newHead(isFull: Bool) -> Gap {
        let generation = state.generation + 1
        let isFirst = generation == state.firstGeneration
        return Gap(generation: generation, floor: floor(below: generation), isFull: isFull || isFirst)
    }

    /// Where a walk from the top would meet what earlier generations have covered.
    private func floor(below generation: Int) -> Gap.Floor? {
        guard generation > state.firstGeneration else { return nil }
        guard let since = definition.since, let oldest = state.watermarks.oldest else {
            return .entries(before: generation)
        }
        if let mark = state.watermarks.floor(for: since) { return .mark(mark) }
        // The overlap reaches past every mark. What lies below them is either a gap already, or nothing.
        return state.gaps.isEmpty ? .belowEveryMark : .mark(oldest)
    }
}

// MARK: With each page

extension Walk {
    private mutating func openHead(validator: Validator?) {
        guard var gap = head.take() else { return }
        gap.validator = validator
        state.generation = gap.generation
        state.validator = nil
        state.gapGoesFirst = openGaps > 0 && !isCollection
        if gap.isFull {
            // This walk covers all that an earlier full one had left, but must go as deep before a bound may stop it.
            if let earlier = state.gaps.last(where: { $0.isFull && $0.floor != nil }) { gap.floor = earlier.floor }
            state.gaps = isCollection ? [] : state.gaps.filter { !$0.isFull }
            if !isCollection { state.fullWalkAt = start }
        }
        state.gaps.insert(gap, at: 0)
    }

    private mutating func advanceGap(at index: Int, over coverage: Coverage, isHead: Bool, now: Instant) -> Progress {
        var gap = state.gaps[index]
        let step = gap.pager.advance(past: coverage.page, paging: definition.paging)
        count(coverage, in: &gap, now: now)
        let isAtFloor = step != .back && coverage.reachesFloor(of: gap)
        let closes = step == .end || (isAtFloor && !gap.isFull)
        if isAtFloor, gap.isFull { gap.floor = nil }
        if !isAtFloor, step == .more { absorbGap(at: index + 1, into: &gap, over: coverage, isHead: isHead) }
        state.gaps[index] = gap
        freshGeneration = gap.generation

        var progress = Progress(generation: gap.generation)
        if closes {
            progress.isComplete = closeGap(at: index)
        } else if case .broken(let reason) = step {
            progress.fault = reason
            rewindToTop(at: index)
        } else if step == .tooManyEmptyPages {
            progress.fault = "the provider sent \(Pager.emptyPageLimit) empty pages in a row"
        }
        return progress
    }

    private mutating func count(_ coverage: Coverage, in gap: inout Gap, now: Instant) {
        let rows = coverage.page.rows
        guard !isCollection else {
            // The count is held against the provider's total, so a record that came twice must count once.
            gap.count += coverage.lastSeen.count { $0 != gap.generation }
            return
        }
        gap.count += rows.count
        // Where the list is in the order of an action whose time is not told, one old record says nothing.
        let isInTimeOrder = definition.since != nil || definition.entry.addedAt != nil
        let times = rows.compactMap(\.time)
        gap.oldest = (isInTimeOrder ? times.last : times.max()) ?? gap.oldest
        guard let since = definition.since else {
            gap.trailingKeys = (gap.trailingKeys + rows.compactMap(\.key)).suffix(3)
            return
        }
        // Old history that was restarted meets records newer than the watermark. A `backfill` bound may stop it before
        // it is down to the watermark, so those records must not raise that: the next head fetches what lies between.
        let isOldHistory = gap.floor == nil && gap.generation != state.generation
        let ceiling = isOldHistory ? state.watermarks.newest : nil
        state.watermarks.add(rows, upTo: ceiling, overlap: since.overlap, now: now)
    }

    /// A walk by keys that runs into an older gap would find no covered page to stop at, and fetch that gap's records
    /// before that gap fetches them again. So it takes the older gap over.
    private mutating func absorbGap(at index: Int, into gap: inout Gap, over coverage: Coverage, isHead: Bool) {
        guard !gap.isFull, index < state.gaps.count,
            let overshoot = coverage.rows(pastStopOf: state.gaps[index], isHead: isHead)
        else { return }
        let older = state.gaps.remove(at: index)
        gap.floor = older.floor
        gap.isFull = older.isFull
        gap.count = older.count + overshoot
    }

    /// Returns whether a whole collection has been seen.
    private mutating func closeGap(at index: Int) -> Bool {
        let gap = state.gaps.remove(at: index)
        guard isCollection, gap.isFull else {
            // A walk to the end of the list has passed through every older gap.
            if gap.isFull { state.gaps.removeSubrange(index...) }
            state.validator = gap.validator ?? state.validator
            return false
        }
        if definition.paging.totalIsExact, let total = gap.pager.total, gap.count < total { return false }
        state.validator = gap.validator
        state.fullWalkAt = start
        state.hasSeveralPages = gap.pager.pages > 1
        return true
    }

    private mutating func rewindToTop(at index: Int) {
        guard !isCollection else {
            // Half a walk cannot tell what is missing, so a collection begins a new generation.
            state.gaps = []
            state.fullWalkAt = nil
            return
        }
        let gap = state.gaps[index]
        var floor = gap.floor ?? floor(below: state.generation + 1)
        // From the top, history meets new records first, and no bound may stop it before it is past them.
        if gap.floor == nil, case .entries = floor { floor = .entries(before: gap.generation + 1) }
        state.gaps[index] = Gap(generation: gap.generation, floor: floor, isFull: gap.isFull)
    }

    private mutating func noteTop() {
        state.polledAt = nil
        state.parentVersion = parentVersion
    }

    private mutating func noteEndIfDone() {
        guard nextPage == nil else { return }
        state.polledAt = start
        state.failedAt = nil
    }
}
