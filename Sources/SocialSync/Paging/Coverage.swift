import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords

/// One page, held against what its list had before: the rules for where a gap ends.
///
/// Any one record may be out of place: pinned, promoted, repeated or wrongly dated. So no one record ends a gap, and
/// those that are not trusted have no say at all.
struct Coverage {
    let page: Page
    /// For each row, the last generation that saw its key. Nil if none has, or it was not looked up.
    private let lastSeen: [Int?]
    private let firstGeneration: Int
    private let isCollection: Bool
    private let hasOverlap: Bool
    private let sendsSince: Bool
    /// The gaps below the one that the page belongs to.
    private let olderGaps: ArraySlice<Gap>
    /// The indexes of the trusted rows.
    let trusted: [Int]

    init(_ page: Page, lastSeen: [Int?], firstGeneration: Int, olderGaps: ArraySlice<Gap>, of stream: StreamDefinition)
    {
        self.page = page
        self.lastSeen = lastSeen
        self.firstGeneration = firstGeneration
        self.olderGaps = olderGaps
        isCollection = stream.type == .collection
        hasOverlap = stream.since?.overlap != nil
        sendsSince = stream.since?.parameter != nil
        trusted = page.rows.indices.filter { page.rows[$0].isTrusted }
    }

    /// Whether the page has run into the records that lie below the gap.
    func reachesFloor(of gap: Gap) -> Bool {
        switch gap.floor {
        case nil: return false
        case .entries(let generation):
            // A timeline's old entry may move to the top, so it takes a whole page of known ones. A collection makes do
            // with the last, since its next full walk finds whatever that misses.
            let deciding = isCollection ? trusted.suffix(1) : trusted[...]
            return !deciding.isEmpty && deciding.allSatisfy { isKnown($0, before: generation) }
        case .mark(let floor):
            let marked = page.rows.indices.filter { page.rows[$0].mark?.isTime == floor.isTime }
            let lastTwo = marked.filter { page.rows[$0].isTrusted }.suffix(2)
            var deciding = lastTwo.count == 2 ? lastTwo : marked[...]
            if !isFiltered(gap), let last = lastTwo.last,
                isInPlace(last, after: lastTwo.dropLast().last, floor: floor, in: gap)
            {
                deciding = [last]
            }
            guard !deciding.isEmpty, deciding.allSatisfy({ isCovered($0, by: floor, in: gap) }) else { return false }
            return !(gap.isAudit ? marked[...] : deciding).contains { isSurprise($0, under: floor, in: gap) }
        }
    }

    /// Whether the last trusted record was stored before the gap began. Nil if the page has none.
    func endsAmongStored(for gap: Gap) -> Bool? { trusted.last.map { isKnown($0, before: gap.generation) } }

    /// Whether the page starts with stored records and its times rise from there, as in a feed that lists its oldest
    /// item first. Nothing can then lie between the stored records and the new ones.
    func risesFromStored(for gap: Gap) -> Bool {
        let times = trusted.compactMap { page.rows[$0].time }
        return times.count == trusted.count && times.first != times.last && times == times.sorted()
            && trusted.prefix(2).allSatisfy { isKnown($0, before: gap.generation) }
    }

    /// Whether a walk from the top that has come to this page has been through all of an older poll.
    func hasPassed(_ older: Gap) -> Bool {
        guard !older.isFull, let last = trusted.last else { return false }
        switch older.floor {
        case .entries(let generation): return isKnown(last, before: generation)
        case .mark(let floor): return isKnown(last, before: older.generation) && isCovered(last, by: floor, in: older)
        case nil: return false
        }
    }

    /// The marks that claimed to cover a record which turns out not to be stored, if they are few enough to be at fault.
    func marksAboveSurprise(in gap: Gap) -> [Mark] {
        guard case .mark(let floor) = gap.floor,
            let surprise = trusted.filter({ isSurprise($0, under: floor, in: gap) }).compactMap({ page.rows[$0].mark })
                .max()
        else { return [] }
        let above = trusted.filter { isKnown($0, before: gap.generation) }.compactMap { page.rows[$0].mark }
            .filter { $0 > surprise }
        return above.count <= 3 ? above : []
    }

    /// How many rows follow the one at which an older gap stopped, if that is on this page.
    func rows(pastStopOf older: Gap, isHead: Bool) -> Int? {
        let stop = trusted.last { index in
            guard let key = page.rows[index].key, older.trailingKeys.contains(key) else { return false }
            // A record that has only moved up, as when it is liked again, does not follow a known one.
            return index == 0 ? !isHead : lastSeen[index - 1] != nil
        }
        return stop.map { page.rows.count - $0 - 1 }
    }

    /// Whether the provider was asked to leave out what is covered.
    func isFiltered(_ gap: Gap) -> Bool { gap.since != nil && sendsSince }

    /// How many rows the gap has not seen on an earlier page.
    func newRows(for gap: Gap) -> Int { lastSeen.count { $0 != gap.generation } }

    /// Whether the page has entries, and the gap has seen them all. Records that are skipped tell nothing of that.
    func hasOnlyRepeats(for gap: Gap) -> Bool {
        let sightings = zip(page.rows, lastSeen).filter { row, _ in row.entry != nil }
        return !sightings.isEmpty && sightings.allSatisfy { _, seen in seen == gap.generation }
    }

    /// A page's last record needs no second to bear it out if it is the very one at the floor, or follows a stored one.
    private func isInPlace(_ last: Int, after previous: Int?, floor: Mark, in gap: Gap) -> Bool {
        page.rows[last].mark == floor || previous.map { isKnown($0, before: gap.generation) } == true
    }

    private func isKnown(_ index: Int, before generation: Int) -> Bool {
        guard let seen = lastSeen[index] else { return false }
        return seen >= firstGeneration && seen < generation
    }

    private func isCovered(_ index: Int, by floor: Mark, in gap: Gap) -> Bool {
        guard let mark = page.rows[index].mark, mark.isTime == floor.isTime else { return false }
        guard mark == floor, mark.isTime else { return mark <= floor }
        // Several records may share a time, and not all of them need have been there last time.
        return !hasOverlap && isKnown(index, before: gap.generation)
    }

    /// A record that the floor says is covered, but that is neither stored nor in an older gap: the floor is wrong.
    private func isSurprise(_ index: Int, under floor: Mark, in gap: Gap) -> Bool {
        let row = page.rows[index]
        // An audit that was restarted meets the records that it has stored itself, and must get past them.
        let isStored = isKnown(index, before: gap.isAudit ? gap.generation : .max)
        guard row.isTrusted, isCovered(index, by: floor, in: gap), !isStored else { return false }
        return !olderGaps.contains { !$0.isAtTop && $0.liesAbove(row) }
    }
}

extension Gap {
    /// Whether the gap has yet to come to this row. Where nothing tells, it is taken that it has.
    fileprivate func liesAbove(_ row: Page.Row) -> Bool {
        if let lastMark, let mark = row.mark { return mark <= lastMark }
        if let oldest, let time = row.time { return time <= oldest }
        return true
    }
}
