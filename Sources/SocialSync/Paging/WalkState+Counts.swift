import SocialSyncStore
import SocialSyncSupport

/// What the account's profile says of a stream's list.
struct Figure {
    /// The descriptor names a count in the profile.
    var isNamed = false
    /// Nil if the profile has never been read.
    var stated: StatedCount?
    /// It was read just before the walk, so that a change in the list shows in it too.
    var isFresh = false
    /// That was in the last run, which had no room for the walk.
    var isHandedOn = false

    var value: Int? { stated?.value }
}

/// Which figure a list is held against, and what comes of that. The rules themselves are in `CountCheck`.
extension WalkState {
    /// Whether the entries that a whole walk has missed twice may be removed.
    mutating func weigh(
        _ misses: EntryWriter.Misses, of walk: Gap, against figure: Figure, isCollection: Bool, spansRuns: Bool
    ) -> Bool {
        let listed = misses.entries - misses.missing
        let stated = figure.value ?? walk.pager.total
        let isUpToDate = figure.isFresh || !figure.isNamed
        // Records that are skipped on purpose are no entries, but the provider does list them.
        if let stated, isUpToDate, isCollection { count.note(expected: stated, listed: max(listed, walk.count)) }
        // With no figure, the records that have no key are still known to be there.
        let shortfall = stated.map { $0 - listed } ?? walk.namelessCount
        // What a later head saw counts as listed though it may have left since, so this shortfall is no usual one.
        let isOvertaken = walk.generation < generation && misses.missing == 0
        return count.allowsRemovals(
            shortfall: isUpToDate && !isOvertaken ? shortfall : nil, missing: misses.missing,
            confirmed: misses.confirmed,
            entries: misses.entries, spansRuns: spansRuns)
    }

    /// `total` is what a page of this run has told.
    func hasNewFigure(_ figure: Figure, total: Int?) -> Bool {
        figure.value == nil ? total != nil : figure.stated?.statedAt != count.statedAt
    }

    /// Holds a timeline that has no gap against its figure, and plans to walk again where records seem to be missing.
    mutating func compare(entries: Int, total: Int?, setting: Walk.Setting) {
        let figure = setting.figure
        guard let expected = figure.value ?? total else { return }
        let since = setting.stream.definition.since
        let advice = count.compare(
            expected: expected, entries: entries, statedAt: figure.stated?.statedAt,
            isFresh: (figure.isFresh && !figure.isHandedOn) || figure.value == nil, generation: generation,
            watermark: watermarks.newest,
            mayRecheck: !setting.isMetered && !setting.stream.definition.paging.isSinglePage)
        switch advice {
        case .nothing: return
        case .recheckRecent(let round):
            let floor = count.soundMark.map(Gap.Floor.mark) ?? .entries(before: (count.soundGeneration ?? 0) + 1)
            generation += 1
            gaps = [Gap(generation: generation, floor: floor, isFull: false)]
            restGap(at: 0, round: round, now: setting.start)
        case .recheckAll:
            generation += 1
            gaps = [Gap(generation: generation, floor: floor(below: generation, since: since), isFull: true)]
            restGap(at: 0, round: Gap.Recheck.rests.count - 1, now: setting.start)
        }
    }
}
