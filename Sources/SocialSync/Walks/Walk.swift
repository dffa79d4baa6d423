import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords
import SocialSyncSupport

/// One run's visit to one list: first its head, then its gaps, newest first. It only decides; others fetch and store.
///
/// The head is the first page of a new gap that reaches down to what is already covered. So the marks can move with
/// that page, and whatever lies between is on record until it has been fetched.
struct Walk {
    /// The page to fetch next.
    struct Ask: Sendable {
        var position: String?
        var since: Mark?
        var validator: Validator?
    }

    /// What to store with a page.
    struct Progress {
        let pass: Int
        /// The page is the first of the list.
        var isTop = false
        /// A whole collection has been seen, so what it did not list is missing.
        var isComplete = false
        /// Why the walk cannot go on.
        var fault: String?
    }

    /// An ETag speaks for one page, so the later pages of a collection are read at least this often.
    private static let longestTrustInFirstPage = Duration.days(7)
    private static let restartLimit = 2

    let stream: Stream
    var state: WalkState
    private let start: Instant
    private var head: Gap?
    private var headValidator: Validator?
    /// One page of a gap goes before the head.
    private var owesGap = false
    /// The pass whose cursor was given in this run. Any other may have expired.
    private var freshPass: Int?
    /// By the gap's pass. A collection's are counted together, since each starts a new pass.
    private var restarts: [Int: Int] = [:]

    var definition: StreamDefinition { stream.definition }
    var isCollection: Bool { definition.type == .collection }

    init(_ stream: Stream, asked: Asked, state: WalkState, start: Instant, isFull: Bool) {
        (self.stream, self.state, self.start) = (stream, state, start)
        adapt(to: asked)
        for index in self.state.gaps.indices where isOpen(self.state.gaps[index]) {
            self.state.gaps[index].cursor.prepareToResume(paging: definition.paging)
        }
        planHead(isFull: isFull)
    }

    var openGaps: Int { state.gaps.count(where: isOpen) }

    /// Nil when there is nothing left to fetch.
    var next: Ask? {
        guard let gap = isAtHead ? head : gapIndex.map({ state.gaps[$0] }) else { return nil }
        let since: Mark? = if case .mark(let mark) = gap.floor, !gap.isFull, gap.floor != .start { mark } else { nil }
        return Ask(position: gap.cursor.position, since: since, validator: isAtHead ? headValidator : nil)
    }

    /// How far the walk in hand has come, where the provider tells a total.
    var fraction: Double? {
        gapIndex.map { state.gaps[$0] }.flatMap { gap in
            gap.cursor.total.map { min(1, Double(gap.count) / Double(max(1, $0))) }
        }
    }

    /// The next request carries a position from an earlier run.
    var isResuming: Bool {
        !isAtHead && gapIndex.map { state.gaps[$0] }.map { $0.pass != freshPass && $0.cursor.position != nil } == true
    }

    /// No run asks for the head while the newest gap is open: it is a collection's, or has yet to meet a record.
    var gapStandsInForHead: Bool {
        guard let gap = gapIndex.map({ state.gaps[$0] }) else { return false }
        return isCollection || gap.cursor.position == nil || (gap.count == 0 && gap.floor == nil)
    }

    private var isAtHead: Bool { head != nil && !owesGap }
    private var gapIndex: Int? { state.gaps.firstIndex(where: isOpen) }

    /// For each row, its key if `accept` must know whether that has been seen. A walk by ids needs none.
    func keysThatMatter(in page: Page) -> [String?] {
        let floor = (isAtHead ? head : gapIndex.map { state.gaps[$0] })?.floor
        let goesByEntries = if case .entries = floor { true } else { definition.since == nil }
        return page.rows.map { goesByEntries || $0.mark?.isTime == true ? $0.key : nil }
    }

    /// `passes` has, for each row, the last pass that saw its key.
    mutating func accept(_ page: Page, passes: [Int?], validator: Validator?, now: Instant) -> Progress {
        let isHead = isAtHead
        if isHead { openHead(validator: validator) }
        guard let index = isHead ? 0 : gapIndex else { return Progress(pass: state.pass) }
        if !isHead { (state.isStarved, owesGap) = (false, false) }
        var gap = state.gaps[index]
        var progress = Progress(pass: gap.pass, isTop: gap.cursor.position == nil)
        let step = gap.cursor.advance(past: page, paging: definition.paging)
        tally(page, passes: passes, in: &gap, now: now)
        var isClosed = step == .end
        if step != .back, reachesFloor(gap, page: page, passes: passes) {
            if gap.isFull { gap.floor = nil } else { isClosed = true }
        } else if step == .more {
            absorbOlderGap(at: index + 1, into: &gap, page: page, passes: passes, isHead: isHead)
        }
        state.gaps[index] = gap
        freshPass = gap.pass
        if isClosed {
            progress.isComplete = close(at: index)
        } else if case .broken(let reason) = step {
            progress.fault = reason
            rewindToTop(at: index)
        } else if step == .barren {
            progress.fault = "the provider sent \(Cursor.emptyPageLimit) empty pages in a row"
        }
        // A gap that went first may have changed what is covered.
        if !isHead, let waiting = head { head = newHead(isFull: waiting.isFull) }
        return progress
    }

    /// The provider has nothing to tell this time, so all stays as it is.
    mutating func skipHead() -> Progress {
        defer { head = nil }
        return Progress(pass: state.pass, isTop: next?.position == nil)
    }

    /// Gives up a position that the provider no longer takes. False if there is none, or it has been done too often.
    mutating func restart() -> Bool {
        guard !isAtHead, let index = gapIndex, state.gaps[index].cursor.position != nil else { return false }
        let pass = isCollection ? 0 : state.gaps[index].pass
        guard restarts[pass, default: 0] < Self.restartLimit else { return false }
        restarts[pass, default: 0] += 1
        rewindToTop(at: index)
        if isCollection { head = newHead(isFull: true) }
        return true
    }

    /// After a long wait, a cursor is no safer than one from an earlier run.
    mutating func age() { freshPass = nil }
}

extension Walk {
    private mutating func adapt(to asked: Asked) {
        if asked.differs(from: state.asked) { state = WalkState(pass: state.pass, firstPass: state.pass + 1) }
        let paging = definition.paging
        let style = [
            definition.type.rawValue, paging.type + " " + paging.parameter,
            definition.since.map { $0.parameter ?? "-" } ?? "",
        ]
        if state.style.count == style.count, state.style != style {
            if state.style[2] != style[2] {
                // The old marks may mean something else now, but the entries still show what is covered.
                state.marks = RecentMarks()
                for index in state.gaps.indices where state.gaps[index].floor != nil {
                    state.gaps[index].floor = .entries(before: state.gaps[index].pass)
                }
            }
            for index in state.gaps.indices.reversed() { rewindToTop(at: index) }
        }
        (state.asked, state.style) = (asked, style)
    }

    private mutating func planHead(isFull isForced: Bool) {
        guard isForced || !gapStandsInForHead else { return }
        func isDue(_ interval: Duration) -> Bool {
            state.fullWalkAt.map { interval.hasPassed(since: $0, at: start) } ?? true
        }
        let isFullDue = stream.fullEvery.map(isDue) == true && !state.gaps.contains { $0.isFull && isOpen($0) }
        head = newHead(isFull: isForced || isFullDue || (isCollection && stream.fullEvery == nil))
        owesGap = state.isStarved && openGaps > 0 && !isForced
        let hidesLaterPages =
            isCollection && state.hasSeveralPages && stream.fullEvery == nil && isDue(Self.longestTrustInFirstPage)
        if !isForced, !isFullDue, !hidesLaterPages, !state.hasMisses, openGaps == 0 { headValidator = state.validator }
    }

    private func newHead(isFull: Bool) -> Gap {
        let pass = state.pass + 1
        return Gap(pass: pass, floor: floor(forPass: pass), isFull: isFull || pass == state.firstPass)
    }

    private func floor(forPass pass: Int) -> Gap.Floor? {
        guard pass > state.firstPass else { return nil }
        guard let since = definition.since, let oldest = state.marks.sightings.last else {
            return .entries(before: pass)
        }
        // Where the overlap reaches past every mark, what lies below them is either a gap already or nothing.
        return state.marks.floor(for: since).map(Gap.Floor.mark) ?? (state.gaps.isEmpty ? .start : .mark(oldest.mark))
    }

    private mutating func openHead(validator: Validator?) {
        guard var gap = head.take() else { return }
        gap.validator = validator
        (state.pass, state.validator, state.isStarved) = (gap.pass, nil, openGaps > 0 && !isCollection)
        if gap.isFull {
            // This walk covers all that an earlier full one had left, but must go as deep before a bound may stop it.
            if let earlier = state.gaps.last(where: { $0.isFull && $0.floor != nil }) { gap.floor = earlier.floor }
            state.gaps = isCollection ? [] : state.gaps.filter { !$0.isFull }
            if !isCollection { state.fullWalkAt = start }
        }
        state.gaps.insert(gap, at: 0)
    }

    private mutating func rewindToTop(at index: Int) {
        if isCollection {
            (state.gaps, state.fullWalkAt) = ([], nil)
            return
        }
        var gap = state.gaps[index]
        (gap.cursor, gap.edge, gap.count, gap.oldest, gap.validator) = (Cursor(), [], 0, nil, nil)
        // From the top it meets new records first, and no bound may stop it before it is past them.
        gap.floor =
            gap.floor
            ?? floor(forPass: state.pass + 1).map {
                if case .entries = $0 { .entries(before: gap.pass + 1) } else { $0 }
            }
        state.gaps[index] = gap
    }

    /// Whether a whole collection has been seen.
    private mutating func close(at index: Int) -> Bool {
        let gap = state.gaps.remove(at: index)
        guard isCollection, gap.isFull else {
            if gap.isFull { state.gaps.removeSubrange(index...) }
            state.validator = gap.validator ?? state.validator
            return false
        }
        if definition.paging.totalIsExact, let total = gap.cursor.total, gap.count < total { return false }
        (state.validator, state.fullWalkAt, state.hasSeveralPages) = (gap.validator, start, gap.cursor.pages > 1)
        return true
    }

    private func isOpen(_ gap: Gap) -> Bool {
        guard !isCollection, gap.floor == nil, gap.cursor.position != nil else { return true }
        switch stream.backfill {
        case nil: return true
        case .records(let limit): return gap.count < limit
        case .duration(let span): return gap.oldest.map { $0 >= start - span } ?? true
        }
    }
}
