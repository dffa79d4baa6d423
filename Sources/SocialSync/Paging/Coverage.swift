import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords

/// One page, held against what its list had before: the rules for where a gap ends.
struct Coverage {
    let page: Page
    /// For each row, the last generation that saw its key. Nil if none has, or it was not looked up.
    let lastSeen: [Int?]
    let firstGeneration: Int
    let definition: StreamDefinition

    /// Whether the page has run into the records that lie below the gap.
    func reachesFloor(of gap: Gap) -> Bool {
        switch gap.floor {
        case nil: false
        case .entries(let generation): reachesEntries(before: generation)
        case .mark(let floor): reaches(floor, in: gap)
        }
    }

    /// How many rows follow the one at which an older gap stopped, if that is on this page.
    func rows(pastStopOf older: Gap, isHead: Bool) -> Int? {
        let stop = page.rows.indices.last { index in
            guard let key = page.rows[index].key, older.trailingKeys.contains(key) else { return false }
            // A record that has only moved up, as when it is liked again, does not follow a known one.
            return index == 0 ? !isHead : lastSeen[index - 1] != nil
        }
        return stop.map { page.rows.count - $0 - 1 }
    }

    private func isKnown(_ index: Int, before generation: Int) -> Bool {
        guard let seen = lastSeen[index] else { return false }
        return seen >= firstGeneration && seen < generation
    }

    /// A timeline's old entry may move to the top, so it takes a whole page of known ones. A collection makes do with
    /// the last, since its next full walk finds whatever that misses.
    private func reachesEntries(before generation: Int) -> Bool {
        let entries = page.rows.indices.filter { page.rows[$0].entry != nil }
        let deciding = definition.type == .collection ? entries.suffix(1) : entries[...]
        return !deciding.isEmpty && deciding.allSatisfy { isKnown($0, before: generation) }
    }

    private func reaches(_ floor: Mark, in gap: Gap) -> Bool {
        guard let last = page.rows.lastIndex(where: { $0.mark?.isTime == floor.isTime }),
            let mark = page.rows[last].mark
        else { return false }
        guard mark == floor, mark.isTime else { return mark <= floor }
        // Several records may share a time, and not all of them need have been there last time.
        return definition.since?.overlap == nil && isKnown(last, before: gap.generation)
    }
}
