import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords
import SocialSyncSupport

/// What one page does to the gaps and marks.
extension Walk {
    /// Whether the list is in the order of a time that its entries tell.
    var isInTimeOrder: Bool { definition.since != nil || definition.entry.addedAt != nil }

    mutating func planHead(isForcedFull: Bool) {
        headPlan = HeadPlan(
            for: stream, state: state, openGaps: state.gaps.filter(isOpen), start: start, isForcedFull: isForcedFull)
    }

    mutating func startAgain(at index: Int) {
        state.rewindGap(at: index, of: definition)
        if isCollection { planHead(isForcedFull: true) }
    }

    mutating func openHead(validator: Validator?) {
        guard var gap = head else { return }
        gap.validator = validator?.trustingTag(after: state.validator)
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
    mutating func checkEmptyAnswer(_ page: Page) -> Progress? {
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

    mutating func noteTop(of coverage: Coverage, in gap: Gap) {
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

    mutating func advanceGap(at index: Int, over coverage: Coverage, isHead: Bool) -> Progress {
        let page = coverage.page
        var gap = state.gaps[index]
        var progress = Progress(generation: gap.generation, isFullWalk: gap.isFull)
        progress.isAboveStored = gap.floor != nil || gap.generation == state.firstGeneration

        if !gap.pager.isProbing {
            // Repeats count too, or a page that is read again would take the same places as the one after it.
            progress.depth = gap.rowsPassed
            gap.rowsPassed += page.rows.count
            count(coverage, in: &gap)
        }
        var step = gap.pager.advance(past: page, paging: definition.paging)
        if goesRound(coverage, in: gap), step == .more { step = .broken("paging goes round in a loop") }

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
            let isDoubtful = !isAtFloor && breaksOff(gap, over: coverage)
            if isDoubtful, gap.isFull, gap.depthOwed == 0, gap.floor != nil {
                // Only the stretch above the stored records is in doubt, so only that is walked again.
                progress.wholeWalk = page.standing == .noContent ? nil : gap
                state.gaps[index].isFull = false
            }
            if isDoubtful, restOrGiveUp(at: index) { break }
            // The list no longer breaks off where it did, so what kept the rest of it back may have passed too.
            if isAtFloor, gap.recheck != nil, gap.depthOwed > 0 { state.count.doubtShortfall() }

            if closeGap(at: index), page.standing.isTrueEnd { progress.wholeWalk = gap }
        case .broken(let reason):
            progress.fault = reason
            state.rewindGap(at: index, of: definition)
        case .tooManyEmptyPages: progress.fault = "the provider sent \(Pager.emptyPageLimit) empty pages in a row"
        case .more where !isAtFloor:
            state.absorbGap(below: index, over: coverage, isHead: isHead)
            progress.hasBecomeFull = !gap.isFull && state.gaps[index].isFull
        case .more, .back: break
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
        let times = coverage.trusted.compactMap { page.rows[$0].time }
        // Where the list is in the order of an action whose time is not told, one old record says nothing. Elsewhere the
        // last may be out of place, but hardly the last two.
        gap.oldest = (isInTimeOrder ? times.suffix(2).max() : times.max()) ?? gap.oldest
        guard let since = definition.since else {
            gap.trailingKeys = (gap.trailingKeys + coverage.trusted.compactMap { page.rows[$0].key }).suffix(3)
            return
        }
        // Old history that was restarted meets records newer than the watermark. A `backfill` bound may stop it before
        // it is down to the watermark, so those records must not raise that: the next head fetches what lies between.
        let isOldHistory = gap.floor == nil && gap.generation != state.generation
        // Nor may a newer record on a later page: it was made during the walk, perhaps after others that are not seen.
        let isBelowTop = gap.lastMark != nil && !state.isOldestFirst
        let ceiling = isOldHistory || isBelowTop ? state.watermarks.newest : nil
        gap.lastMark = coverage.trusted.last.flatMap { page.rows[$0].mark } ?? gap.lastMark
        state.watermarks.add(page, upTo: ceiling, ignoring: state.distrustedMarks, overlap: since.overlap)
    }

    /// A list may go round with no two pages alike. Only a collection can tell: each of its restarts is a new generation.
    private mutating func goesRound(_ coverage: Coverage, in gap: Gap) -> Bool {
        let isStale = isCollection && coverage.hasOnlyRepeats(for: gap)
        stalePagesInARow = isStale ? stalePagesInARow + 1 : 0
        return stalePagesInARow >= Pager.emptyPageLimit
    }

    /// Whether a timeline has ended above records that it is known to have had.
    private func breaksOff(_ gap: Gap, over coverage: Coverage) -> Bool {
        guard !isCollection, !definition.paging.isSinglePage, !state.isOldestFirst else { return false }
        let wasFiltered = coverage.isFiltered(gap)
        if !wasFiltered, totals(for: gap).contains(where: { gap.count >= max(1, $0) }) { return false }

        let canMeetStored = gap.floor != nil && gap.floor != .belowEveryMark && !wasFiltered && !state.isEmpty
        let hasMetStored = gap.endsAmongStored || (!isInTimeOrder && coverage.risesFromStored(for: gap))
        if canMeetStored, gap.count > 0, !hasMetStored { return true }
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

    mutating func faultFromRejections(on page: Page) -> String? {
        if page.rows.contains(where: { $0.entry != nil }) { rejectionAtTop = nil }
        rejectedPagesInARow = page.wholeRejection == nil ? 0 : rejectedPagesInARow + 1
        let reason = rejectedPagesInARow >= Self.rejectedPageLimit ? page.wholeRejection : nil
        guard let reason = reason ?? (nextPage == nil ? rejectionAtTop : nil) else { return nil }
        return "every record of a page was rejected (\(reason)). See the table 'rejects'"
    }

    mutating func noteEndIfDone() {
        guard nextPage == nil else { return }
        state.polledAt = start
        state.failedAt = nil
        state.strikes = 0
    }
}
