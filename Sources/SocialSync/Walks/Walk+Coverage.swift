import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords
import SocialSyncSupport

/// What a page adds to the coverage, and whether it has met records that are covered already.
extension Walk {
    mutating func tally(_ page: Page, passes: [Int?], in gap: inout Gap, now: Instant) {
        gap.count += passes.count { $0 != gap.pass || !isCollection }
        guard !isCollection else { return }
        // Where the list is in the order of an action whose time is not told, one old record says nothing.
        let isInTimeOrder = definition.since != nil || definition.entry.addedAt != nil
        let times = page.rows.compactMap(\.time)
        gap.oldest = (isInTimeOrder ? times.last : times.max()) ?? gap.oldest
        guard let since = definition.since else {
            gap.edge = (gap.edge + page.rows.compactMap(\.key)).suffix(3)
            return
        }
        // A bound may end this gap anywhere, so it cannot vouch for what lies between a newer record and the marks.
        let ceiling = gap.floor == nil && gap.pass != state.pass ? state.marks.newest : nil
        state.marks.add(page.rows, upTo: ceiling, overlap: since.overlap, now: now)
    }

    func reachesFloor(_ gap: Gap, page: Page, passes: [Int?]) -> Bool {
        func isKnown(_ index: Int, before pass: Int) -> Bool {
            passes[index].map { $0 >= state.firstPass && $0 < pass } ?? false
        }
        switch gap.floor {
        case nil: return false
        case .entries(let pass):
            let keyed = page.rows.indices.filter { page.rows[$0].entry != nil }
            return !keyed.isEmpty
                && keyed.suffix(isCollection ? 1 : keyed.count).allSatisfy { isKnown($0, before: pass) }
        case .mark(let floor):
            guard let last = page.rows.lastIndex(where: { $0.mark?.isTime == floor.isTime }),
                let mark = page.rows[last].mark
            else { return false }
            guard mark == floor, mark.isTime else { return mark <= floor }
            // Several records may share a time, and not all of them need have been there last time.
            return definition.since?.overlap == nil && isKnown(last, before: gap.pass)
        }
    }

    /// A walk by keys that runs into an older gap would find no covered page to stop at, and fetch that gap's records
    /// before that gap fetches them again. So it takes the older gap over.
    mutating func absorbOlderGap(at index: Int, into gap: inout Gap, page: Page, passes: [Int?], isHead: Bool) {
        guard !gap.isFull, index < state.gaps.count else { return }
        let older = state.gaps[index]
        // A record that has only moved up, as when it is liked again, does not follow a known one.
        let meeting = page.rows.indices.last { row in
            page.rows[row].key.map(older.edge.contains) == true && (row == 0 ? !isHead : passes[row - 1] != nil)
        }
        guard let meeting else { return }
        (gap.floor, gap.isFull, gap.count) = (older.floor, older.isFull, older.count + page.rows.count - meeting - 1)
        state.gaps.remove(at: index)
    }
}
