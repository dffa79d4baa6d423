import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport

/// The page that a walk wants next.
struct PagePosition: Equatable, Sendable {
    /// Nil for the top of the list.
    var position: String?
    var since: Mark?
    var validator: Validator?
    /// How many records to ask for, where the descriptor lets pages grow. Nil for the most.
    var size: Int?
}

/// One run's work on one list: first its head, then its gaps, newest first. It only decides; others fetch and store.
///
/// The head is the first page of a new gap that reaches down to what is already covered. So the watermark can move with
/// that page, while whatever lies between is on record until it has been fetched. docs/architecture.md has an example.
struct Walk {
    /// What a walk is told of the run and the stream.
    struct Setting {
        let stream: Stream
        let fingerprint: RequestFingerprint
        /// The start of the run.
        let start: Instant
        var isForcedFull = false
        /// Reads cost money, so nothing is read again on a mere suspicion.
        var isMetered = false
        var figure = Figure()
    }

    /// What a page came to.
    struct Progress {
        /// The generation that saw its entries.
        let generation: Int
        var isFullWalk = false
        /// Its gap began as a poll, and has taken over an unfinished full walk with this page.
        var hasBecomeFull = false
        /// Its gap had not yet come down to the records that were stored before it.
        var isAboveStored = false
        /// How many rows its gap had passed before it. Nil for a page that was read again.
        var depth: Int?
        /// The walk is further than it has ever been, and not just back where it was before a restart.
        var isAdvance = false
        /// The full walk that ended with this page, if that saw the whole list.
        var wholeWalk: Gap?
        /// Why the walk cannot go on.
        var fault: String?
    }

    private static let restartLimit = 2
    /// A few pages of nothing but tombstones are walked past. More suggest that the descriptor does not fit.
    static let rejectedPageLimit = 5

    var state: WalkState
    let setting: Setting
    let parentVersion: String?
    /// The last generation that an earlier run began.
    let earlierGeneration: Int
    /// Until the top of the list has come.
    var headPlan: HeadPlan?
    /// The head waits until a gap that the last one kept from its turn has had a page.
    private var headWaits = false
    /// The generation whose cursor was given in this run. Any other cursor may have expired.
    var freshGeneration: Int?
    /// By the gap's generation. A collection's are counted together, since each of its restarts is a new generation.
    private var restarts: [Int: Int] = [:]
    var rejectedPagesInARow = 0
    /// Of a collection's pages, those that held only records which this walk had seen.
    var stalePagesInARow = 0

    /// Why the top of the list was rejected whole, while no record since has mapped.
    var rejectionAtTop: String?
    /// The total on a page that was asked for without `since` in this run, and so counts the whole list.
    var total: Int?

    var stream: Stream { setting.stream }
    var definition: StreamDefinition { stream.definition }
    var isCollection: Bool { definition.type == .collection }
    var start: Instant { setting.start }

    init(_ setting: Setting, state: WalkState = WalkState(), parentVersion: String? = nil) {
        self.setting = setting
        self.state = state
        self.parentVersion = parentVersion
        earlierGeneration = state.generation
        self.state.adapt(to: setting)
        for index in self.state.gaps.indices {
            self.state.gaps[index].wakeIfRested(at: start)
            if isOpen(self.state.gaps[index]) {
                self.state.gaps[index].pager.prepareToResume(paging: definition.paging)
            }
        }
        planHead(isForcedFull: setting.isForcedFull)
        if gapStandsInForHead, !setting.isForcedFull {
            // A full walk that is due goes through the stretch of a recheck anyway, and must not wait for it.
            let replacesRecheck = headPlan?.isFull == true && firstOpenGap?.recheck != nil
            if !replacesRecheck { headPlan = nil }
        } else {
            headWaits = self.state.gapGoesFirst && openGaps > 0 && !setting.isForcedFull
        }
    }

    // MARK: Where it stands

    /// Nil when there is nothing left to fetch.
    var nextPage: PagePosition? {
        guard let gap = nextGap else { return nil }
        return PagePosition(
            position: gap.pager.position, since: gap.since, validator: isAtHead ? headPlan?.validator : nil,
            size: pageSize(for: gap))
    }

    var openGaps: Int { state.gaps.count(where: isOpen) }

    /// How many entries the provider last said that the list has.
    var expected: Int? { setting.figure.value ?? total ?? state.count.expected }

    /// How far the gap in hand has come, where the provider tells a total.
    var fraction: Double? {
        guard let gap = firstOpenGap, let total = gap.pager.total else { return nil }
        return min(1, Double(gap.count) / Double(max(1, total)))
    }

    /// The next request carries a position that may have expired.
    var isResuming: Bool {
        guard !isAtHead, let gap = nextGap else { return false }
        return !gap.isAtTop && gap.generation != freshGeneration
    }

    /// No run asks for the head while the newest gap is open and is a collection's, or has yet to meet a record.
    var gapStandsInForHead: Bool {
        guard let gap = firstOpenGap else { return false }
        return isCollection || gap.isAtTop || (gap.count == 0 && gap.floor == nil)
    }

    /// Whether an entry that is seen again must note this generation. A walk that goes by marks alone is spared that.
    var notesSightings: Bool { definition.since == nil || definition.hasRemovals || state.firstGeneration > 1 }

    /// Of a child's lists, the one that has waited longest goes first.
    var lastAttemptAt: Instant { state.failedAt ?? state.polledAt ?? .distantPast }

    /// This walk may remove entries, and so must be held against a figure that is up to date.
    var mayRemove: Bool { state.hasMisses && (head?.isFull == true || state.gaps.contains { $0.isFull && isOpen($0) }) }

    /// Whether a child's list has work to do. Without a version to go by, that is up to `isIntervalOver`.
    func isDue(isIntervalOver: (_ polledAt: Instant) -> Bool) -> Bool {
        guard let polledAt = state.polledAt, openGaps == 0, parentVersion == state.parentVersion else { return true }
        return (parentVersion == nil || state.hasMisses) && isIntervalOver(polledAt)
    }

    /// For each row, its key if `accept` must know whether that has been seen. A backfill by marks is spared that.
    func keysToLookUp(in page: Page) -> [String?] {
        let isPlainHistory = definition.since != nil && nextGap?.floor == nil && state.gaps.count <= 1
        return page.rows.map { isPlainHistory ? nil : $0.key }
    }

    private var isAtHead: Bool { headPlan != nil && (!headWaits || openGaps == 0) }
    var firstOpenIndex: Int? { state.gaps.firstIndex(where: isOpen) }
    private var firstOpenGap: Gap? { state.gaps.first(where: isOpen) }

    private var nextGap: Gap? {
        if isAtHead { return head }
        guard let index = firstOpenIndex else { return nil }
        guard state.gaps[index].isPositionInDoubt else { return state.gaps[index] }
        var restarted = self
        restarted.startAgain(at: index)
        return restarted.nextGap
    }

    /// The gap that the top of the list will open.
    var head: Gap? {
        guard let headPlan else { return nil }
        let generation = state.generation + 1
        let isFull = headPlan.isFull || generation == state.firstGeneration
        var gap = Gap(
            generation: generation, floor: state.floor(below: generation, since: definition.since), isFull: isFull)
        gap.isAudit = headPlan.isAudit
        if putsOffOverlap, let newest = state.watermarks.newest {
            gap.floor = .mark(newest)
        } else if let owed = state.overlapOwed, case .mark(let floor) = gap.floor, owed.isTime == floor.isTime {
            gap.floor = .mark(min(owed, floor))
        }
        return gap
    }

    /// An overlap may be longer than a bounded run. If each head read it again, it would open a new gap faster than the
    /// old ones close. So it waits until none is open.
    var putsOffOverlap: Bool { definition.since?.overlap != nil && headPlan?.isFull == false && openGaps > 0 }

    /// History stops where it has met the `backfill` bound, and goes on if that is raised.
    func isOpen(_ gap: Gap) -> Bool {
        guard !gap.isResting else { return false }
        guard !isCollection, gap.floor == nil, !gap.isAtTop else { return true }
        switch stream.backfill {
        case nil: return true
        case .records(let limit): return gap.count < limit
        case .duration(let span): return (gap.oldest ?? start) >= start - span
        }
    }

    /// The provider's figures for the whole list that are up to date.
    func totals(for gap: Gap) -> [Int] {
        [setting.figure.isFresh ? setting.figure.value : nil, gap.pager.total].compactMap(\.self)
    }

    private func pageSize(for gap: Gap) -> Int? {
        guard let size = definition.paging.size else { return nil }
        if !gap.isFull { return min(gap.pageSize ?? size.first, size.most) }
        guard !isCollection, gap.floor == nil, case .records(let limit) = stream.backfill else { return size.most }
        return min(max(size.first, limit - gap.count), size.most)
    }

    // MARK: What happens to it

    /// Takes in the page that `nextPage` asked for. `lastSeen` answers `keysToLookUp`.
    mutating func accept(_ page: Page, lastSeen: [Int?], validator: Validator?) -> Progress {
        if !isAtHead, let index = firstOpenIndex, state.gaps[index].isPositionInDoubt { startAgain(at: index) }
        let isHead = isAtHead
        let isBesideOtherGaps = isHead && openGaps > 0 && !isCollection
        if !isHead, let progress = checkEmptyAnswer(page) { return progress }
        if isHead { openHead(validator: validator) }
        guard let index = isHead ? 0 : firstOpenIndex else { return Progress(generation: state.generation) }
        // The rest of a head may take up a whole run too, so only a page of an older gap is that gap's turn.
        if isHead || state.gaps[index].generation < state.generation {
            state.gapGoesFirst = isBesideOtherGaps
            headWaits = false
        }
        let coverage = Coverage(
            page, lastSeen: lastSeen, firstGeneration: state.firstGeneration,
            olderGaps: state.gaps.dropFirst(index + 1),
            of: definition)
        if state.gaps[index].isAtTop { noteTop(of: coverage, in: state.gaps[index]) }
        var progress = advanceGap(at: index, over: coverage, isHead: isHead)
        if isBesideOtherGaps { progress.isAdvance = false }
        progress.fault = progress.fault ?? faultFromRejections(on: page)
        if progress.fault == nil { noteEndIfDone() }
        return progress
    }

    /// The provider has nothing to tell of the page that was asked for, so what is stored stays as it is.
    mutating func acceptNothing() {
        if nextPage?.position == nil { state.noteTop(parentVersion: parentVersion) }
        headPlan = nil
        noteEndIfDone()
    }

    /// Gives up a position that the provider no longer takes. False if there is none, or it has been done too often.
    mutating func restart() -> Bool {
        guard !isAtHead, let index = firstOpenIndex, nextGap?.isAtTop == false else { return false }
        let generation = isCollection ? 0 : state.gaps[index].generation
        guard restarts[generation, default: 0] < Self.restartLimit else { return false }
        restarts[generation, default: 0] += 1
        startAgain(at: index)
        return true
    }

    /// The provider has answered a stored position with an error that does not name it as the cause. Returns how many
    /// runs in a row that has happened in.
    mutating func noteStrike() -> Int {
        state.strikes += 1
        return state.strikes
    }

    /// Makes the next request ask for the top. The position is given up only if that is answered, for if the whole
    /// provider is down, the position is not to blame.
    mutating func doubtPosition() {
        if let index = firstOpenIndex { state.gaps[index].isPositionInDoubt = true }
    }

    /// A list or gap that fails has had its turn, or it would go first every time and keep the rest from theirs.
    mutating func noteFailure(at now: Instant) {
        if stream.parent != nil { state.failedAt = now }
        state.gapGoesFirst = false
        for index in state.gaps.indices { state.gaps[index].isPositionInDoubt = false }
    }

    /// After a long wait, a cursor is no safer than one from an earlier run.
    mutating func distrustCursor() { freshGeneration = nil }
}
