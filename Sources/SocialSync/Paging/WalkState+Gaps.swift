import SocialSyncDescriptors
import SocialSyncRecords
import SocialSyncSupport

/// How gaps are opened, merged, rewound and rested. `Walk` decides when.
extension WalkState {
    /// Where a walk from the top would meet what the generations before this one have covered.
    func floor(below generation: Int, since: Since?) -> Gap.Floor? {
        guard generation > firstGeneration else { return nil }
        guard let since, let oldest = watermarks.oldest else { return .entries(before: generation) }
        if let mark = watermarks.floor(for: since) { return .mark(mark) }
        // The overlap reaches past every mark. What lies below them is either a gap already, or nothing.
        return gaps.allSatisfy(\.isResting) ? .belowEveryMark : .mark(oldest)
    }

    /// Puts a head whose page has come above the other gaps.
    mutating func open(_ head: Gap, isCollection: Bool) {
        var gap = head
        generation = gap.generation
        validator = nil
        if gap.isFull {
            // This walk covers all that an earlier full one had left, but must go as deep before a bound may stop it.
            let earlier = gaps.filter(\.isFull)
            gap.floor = earlier.last { $0.floor != nil }?.floor ?? gap.floor
            if !isCollection { gap.depthOwed = earlier.map { max($0.count, $0.depthOwed) }.max() ?? 0 }
            gap.recheck = earlier.compactMap(\.recheck).first.map { Gap.Recheck(round: $0.round) }
            gaps = isCollection ? [] : gaps.filter { !$0.isFull }
        }
        gaps.insert(gap, at: 0)
    }

    /// A walk by keys that runs into an older gap would find no covered page to stop at, and fetch that gap's records
    /// before that gap fetches them again. So it takes the older gap over.
    mutating func absorbGap(below index: Int, over coverage: Coverage, isHead: Bool) {
        guard !gaps[index].isFull, index + 1 < gaps.count,
            let overshoot = coverage.rows(pastStopOf: gaps[index + 1], isHead: isHead)
        else { return }
        let older = gaps.remove(at: index + 1)
        gaps[index].floor = older.floor
        gaps[index].isFull = older.isFull
        gaps[index].count = older.count + overshoot
        gaps[index].endsAmongStored = false
        gaps[index].recheck = older.recheck
    }

    mutating func rewindGap(at index: Int, of stream: StreamDefinition) {
        let gap = gaps[index]
        deepestPage = max(deepestPage, gap.pager.pages)
        guard stream.type != .collection else {
            // Half a walk cannot tell what is missing, so a collection begins a new generation.
            gaps = []
            fullWalkAt = nil
            return
        }
        var floor = gap.floor ?? floor(below: generation + 1, since: stream.since)
        // From the top, history meets new records first, and no bound may stop it before it is past them.
        if gap.floor == nil, case .entries = floor { floor = .entries(before: gap.generation + 1) }
        gaps[index] = gap.rewound(floor: floor)
    }

    /// Leaves a gap that is at the top until its rest is over.
    mutating func restGap(at index: Int, round: Int, now: Instant) {
        gaps[index].recheck = Gap.Recheck(round: round, restingSince: now)
        // A walk from the top goes through every newer stretch too, so a list that breaks off at each poll needs only one.
        guard !gaps[index].isFull, let older = gaps.indices.dropFirst(index + 1).first(where: { gaps[$0].isResting })
        else { return }
        let lastButOne = Gap.Recheck.rests.count - 2
        let round = min(gaps[older].recheck?.round ?? 0, lastButOne)
        gaps[older].recheck?.round = round
        gaps.remove(at: index)
    }
}
