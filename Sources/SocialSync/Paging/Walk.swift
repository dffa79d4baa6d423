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
        /// Its gap had not yet come down to the records that were stored before it.
        var isAboveStored = false
        /// How many records its gap had seen before it. Nil for a page that was read again.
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
    private static let rejectedPageLimit = 5

    private(set) var state: WalkState
    private let setting: Setting
    private let parentVersion: String?
    /// The last generation that an earlier run began.
    private let earlierGeneration: Int
    /// Until the top of the list has come.
    private var headPlan: HeadPlan?
    /// The head waits until a gap that the last one kept from its turn has had a page.
    private var headWaits = false
    /// The generation whose cursor was given in this run. Any other cursor may have expired.
    private var freshGeneration: Int?
    /// By the gap's generation. A collection's are counted together, since each of its restarts is a new generation.
    private var restarts: [Int: Int] = [:]
    private var rejectedPagesInARow = 0
    /// Why the top of the list was rejected whole, while no record since has mapped.
    private var rejectionAtTop: String?
    /// The total on a page that was asked for without `since` in this run, and so counts the whole list.
    private var total: Int?

    private var stream: Stream { setting.stream }
    private var definition: StreamDefinition { stream.definition }
    private var isCollection: Bool { definition.type == .collection }
    private var start: Instant { setting.start }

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
    private var firstOpenIndex: Int? { state.gaps.firstIndex(where: isOpen) }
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
    private var head: Gap? {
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
    private var putsOffOverlap: Bool { definition.since?.overlap != nil && headPlan?.isFull == false && openGaps > 0 }

    /// History stops where it has met the `backfill` bound, and goes on if that is raised.
    private func isOpen(_ gap: Gap) -> Bool {
        guard !gap.isResting else { return false }
        guard !isCollection, gap.floor == nil, !gap.isAtTop else { return true }
        switch stream.backfill {
        case nil: return true
        case .records(let limit): return gap.count < limit
        case .duration(let span): return (gap.oldest ?? start) >= start - span
        }
    }

    /// The provider's figures for the whole list that are up to date.
    private func totals(for gap: Gap) -> [Int] {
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

    // MARK: With the page in the database

    /// Which entries can be missing, now that this walk has seen the whole list. Nil if the stream removes none.
    func reach(of walk: Gap) -> EntryWriter.Reach? {
        if isCollection { return .everything }
        guard definition.hasRemovals else { return nil }
        let isInTimeOrder = definition.since != nil || definition.entry.addedAt != nil
        return .timeline(sawTotal: totals(for: walk).contains { walk.count >= $0 }, isInTimeOrder: isInTimeOrder)
    }

    /// Whether the entries that `walk` has missed for the second time may be removed.
    mutating func allowsRemovals(after walk: Gap, misses: EntryWriter.Misses) -> Bool {
        let allows = state.weigh(
            misses, of: walk, against: setting.figure, isCollection: isCollection,
            spansRuns: walk.generation <= earlierGeneration || setting.figure.isHandedOn)
        state.hasMisses = misses.missing > (allows ? misses.confirmed : 0)
        return allows
    }

    /// A timeline is compared with a figure only when nothing is known to be missing from it.
    var isReadyToCompare: Bool {
        !isCollection && state.gaps.isEmpty && headPlan == nil && state.hasNewFigure(setting.figure, total: total)
    }

    mutating func compareCount(entries: Int) { state.compare(entries: entries, total: total, setting: setting) }

    /// Returns the warnings that have come up since they were last asked for.
    mutating func takeNews() -> [ListWarning] {
        let warnings = state.warnings(of: definition).filter { $0.kind != nil }
        defer { state.warningsTold = warnings.compactMap(\.kind) }
        return warnings.filter { warning in !state.warningsTold.contains { $0 == warning.kind } }
    }
}

// MARK: With each page

extension Walk {
    private mutating func planHead(isForcedFull: Bool) {
        headPlan = HeadPlan(
            for: stream, state: state, openGaps: state.gaps.filter(isOpen), start: start, isForcedFull: isForcedFull)
    }

    private mutating func startAgain(at index: Int) {
        state.rewindGap(at: index, of: definition)
        if isCollection { planHead(isForcedFull: true) }
    }

    private mutating func openHead(validator: Validator?) {
        guard var gap = head else { return }
        gap.validator = validator
        if !putsOffOverlap {
            state.overlapOwed = nil
        } else if case .mark(let floor) = state.floor(below: gap.generation, since: definition.since) {
            state.overlapOwed = min(floor, state.overlapOwed ?? floor)
        }
        if gap.isFull, !isCollection { state.fullWalkAt = start }
        state.open(gap, isCollection: isCollection)
        headPlan = nil
    }

    /// Some providers answer an expired cursor with an empty last page. So when one from an earlier run gets that
    /// answer, the page before it, which had records, is asked for again. Nil if the page is to be taken at its word.
    private mutating func checkEmptyAnswer(_ page: Page) -> Progress? {
        guard let index = firstOpenIndex, !state.gaps[index].isAtTop else { return nil }
        let gap = state.gaps[index]
        guard page.rows.isEmpty, page.next == nil, !page.standing.isByRule else {
            if !page.rows.isEmpty, !gap.pager.isProbing { state.probes = 0 }
            return nil
        }
        if gap.pager.isProbing {
            startAgain(at: index)
        } else {
            guard isResuming, state.probes < gap.pager.probesAllowed(paging: definition.paging, seen: gap.count) else {
                return nil
            }
            state.probes += 1
            if !state.gaps[index].pager.stepBackToProbe() { startAgain(at: index) }
        }
        return Progress(generation: gap.generation)
    }

    private mutating func noteTop(of coverage: Coverage, in gap: Gap) {
        state.noteTop(parentVersion: parentVersion)
        rejectionAtTop = coverage.page.wholeRejection
        guard !isCollection else { return }
        state.isOldestFirst = coverage.page.isOldestFirst(in: definition) ?? state.isOldestFirst
        guard !coverage.isFiltered(gap) else { return }
        total = coverage.page.total
        guard gap.isAudit || gap.isFull, definition.since != nil else { return }
        // A walk that takes over from an unfinished one meets records that are not stored, through no fault of a mark.
        let suspects = gap.depthOwed == 0 ? coverage.marksAboveSurprise(in: gap) : []
        state.distrustedMarks = (state.distrustedMarks.filter { !suspects.contains($0) } + suspects).suffix(8)
        if state.watermarks.lower(toTopOf: coverage.page, ignoring: state.distrustedMarks) { state.auditedAt = start }
    }

    private mutating func advanceGap(at index: Int, over coverage: Coverage, isHead: Bool) -> Progress {
        let page = coverage.page
        var gap = state.gaps[index]
        var progress = Progress(generation: gap.generation, isFullWalk: gap.isFull)
        progress.isAboveStored = gap.floor != nil || gap.generation == state.firstGeneration

        if !gap.pager.isProbing {
            progress.depth = gap.count
            count(coverage, in: &gap)
        }
        let step = gap.pager.advance(past: page, paging: definition.paging)
        // In a list that is oldest first, the new records lie beyond the covered ones.
        let readsOn = state.isOldestFirst && !setting.isMetered
        let isAtFloor = step != .back && !readsOn && coverage.reachesFloor(of: gap)
        if isAtFloor, gap.isFull { gap.floor = nil }
        state.gaps[index] = gap
        freshGeneration = gap.generation
        progress.isAdvance = gap.pager.pages > state.deepestPage
        if gap.isFull { state.gaps[(index + 1)...].removeAll(where: coverage.hasPassed) }

        switch step {
        case _ where isAtFloor && !gap.isFull, .end:
            progress.isAdvance = true
            let isDoubtful = !isAtFloor && breaksOff(gap, wasFiltered: coverage.isFiltered(gap))
            if isDoubtful, gap.isFull, gap.depthOwed == 0, gap.floor != nil {
                // Only the stretch above the stored records is in doubt, so only that is walked again.
                progress.wholeWalk = page.standing == .noContent ? nil : gap
                state.gaps[index].isFull = false
            }
            if isDoubtful, restOrGiveUp(at: index) { break }
            if closeGap(at: index), page.standing.isTrueEnd { progress.wholeWalk = gap }
        case .broken(let reason):
            progress.fault = reason
            state.rewindGap(at: index, of: definition)
        case .tooManyEmptyPages: progress.fault = "the provider sent \(Pager.emptyPageLimit) empty pages in a row"
        case .more: if !isAtFloor { state.absorbGap(below: index, over: coverage, isHead: isHead) }
        case .back: break
        }
        if progress.isAdvance, !isHead { state.strikes = 0 }
        return progress
    }

    private mutating func count(_ coverage: Coverage, in gap: inout Gap) {
        let page = coverage.page
        // Where the count is held against the provider's total, a record that came twice must count once.
        gap.count += isCollection || definition.hasRemovals ? coverage.newRows(for: gap) : page.rows.count
        gap.namelessCount += page.rows.count { $0.reject != nil && $0.key == nil }
        gap.endsAmongStored = coverage.endsAmongStored(for: gap) ?? gap.endsAmongStored
        if let size = definition.paging.size, !gap.isFull {
            // Pages grow only while they are new to their last record, so that little is read twice.
            let hasMore = !gap.endsAmongStored && !page.rows.isEmpty
            gap.pageSize = hasMore ? min(size.most, 3 * (gap.pageSize ?? size.first)) : nil
        }
        guard !isCollection else { return }
        let trusted = page.rows.filter(\.isTrusted)
        let times = trusted.compactMap(\.time)
        // Where the list is in the order of an action whose time is not told, one old record says nothing. Elsewhere the
        // last may be out of place, but hardly the last two.
        let isInTimeOrder = definition.since != nil || definition.entry.addedAt != nil
        gap.oldest = (isInTimeOrder ? times.suffix(2).max() : times.max()) ?? gap.oldest
        guard let since = definition.since else {
            gap.trailingKeys = (gap.trailingKeys + trusted.compactMap(\.key)).suffix(3)
            return
        }
        // Old history that was restarted meets records newer than the watermark. A `backfill` bound may stop it before
        // it is down to the watermark, so those records must not raise that: the next head fetches what lies between.
        let isOldHistory = gap.floor == nil && gap.generation != state.generation
        // Nor may a newer record on a later page: it was made during the walk, perhaps after others that are not seen.
        let isBelowTop = gap.lastMark != nil && !state.isOldestFirst
        let ceiling = isOldHistory || isBelowTop ? state.watermarks.newest : nil
        gap.lastMark = trusted.last?.mark ?? gap.lastMark
        state.watermarks.add(page, upTo: ceiling, ignoring: state.distrustedMarks, overlap: since.overlap)
    }

    /// Whether a timeline has ended above records that it is known to have had.
    private func breaksOff(_ gap: Gap, wasFiltered: Bool) -> Bool {
        guard !isCollection, !definition.paging.isSinglePage, !state.isOldestFirst else { return false }
        if !wasFiltered, totals(for: gap).contains(where: { gap.count >= max(1, $0) }) { return false }

        let canMeetStored = gap.floor != nil && gap.floor != .belowEveryMark && !wasFiltered && !state.isEmpty
        if canMeetStored, gap.count > 0, !gap.endsAmongStored { return true }
        // An empty list tells a recheck nothing.
        return gap.isFarShortOfEarlierTry || (gap.count == 0 && gap.recheck != nil)
    }

    /// Returns whether the gap rests, to be walked again. If not, it is to be closed.
    private mutating func restOrGiveUp(at index: Int) -> Bool {
        let gap = state.gaps[index]
        let round = gap.recheck.map { $0.round + 1 } ?? 0
        guard round < Gap.Recheck.rests.count else { return false }
        // What the user has asked for is still owed to them. Anything more would be money spent on a suspicion.
        guard !setting.isMetered || gap.isFarShortOfEarlierTry else {
            state.hasBrokenOff = !gap.isFull
            return false
        }
        state.rewindGap(at: index, of: definition)
        state.restGap(at: index, round: round, now: start)
        return true
    }

    /// Returns whether the gap was a full walk that saw the whole list.
    private mutating func closeGap(at index: Int) -> Bool {
        let gap = state.gaps.remove(at: index)
        state.deepestPage = 0
        state.probes = 0
        if gap.count > 0 {
            state.isEmpty = false
        } else if gap.generation == state.firstGeneration {
            state.isEmpty = true
        }
        guard isCollection, gap.isFull else {
            state.validator = gap.validator ?? state.validator
            if gap.isFull {
                state.hasBrokenOff = false
                state.hasSeveralPages = gap.pager.pages > 1
            }
            return gap.isFull
        }
        state.hasSeveralPages = gap.pager.pages > 1
        state.fellShortOfTotal = definition.paging.totalIsExact && gap.count < gap.pager.total ?? 0
        if state.fellShortOfTotal {
            state.count.note(expected: gap.pager.total ?? 0, listed: gap.count)
            return false
        }
        state.validator = gap.validator
        state.fullWalkAt = start
        return true
    }

    private mutating func faultFromRejections(on page: Page) -> String? {
        if page.rows.contains(where: { $0.entry != nil }) { rejectionAtTop = nil }
        rejectedPagesInARow = page.wholeRejection == nil ? 0 : rejectedPagesInARow + 1
        let reason = rejectedPagesInARow >= Self.rejectedPageLimit ? page.wholeRejection : nil
        guard let reason = reason ?? (nextPage == nil ? rejectionAtTop : nil) else { return nil }
        return "every record of a page was rejected (\(reason)). See the table 'rejects'"
    }

    private mutating func noteEndIfDone() {
        guard nextPage == nil else { return }
        state.polledAt = start
        state.failedAt = nil
        state.strikes = 0
    }
}
