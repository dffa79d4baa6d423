import SocialSyncConfiguration
import SocialSyncMapping
import SocialSyncStore
import SocialSyncSupport

/// A page and the place to resume from after it. They are stored together or not at all, so a kill loses no record.
struct PageCommit {
    /// What the commit changed.
    struct Receipt {
        var added = 0
        var removed = 0
        var rejected = 0
    }

    let list: ListKey
    /// As it stands after the page.
    let walk: Walk
    var rows: [Page.Row] = []
    /// Nil if the walk took in no page.
    var progress: Walk.Progress?
    /// The stream's row, where that has changed.
    var streamRow: StreamRow?

    /// Call it inside a transaction.
    func write(to store: Store, stream: Stream, network: String, now: Instant) throws -> Receipt {
        var walk = walk
        var receipt = Receipt()
        let entries = try EntryWriter(
            store: store, list: list, role: stream.definition.role, network: network,
            generation: progress?.generation ?? walk.state.generation, now: now)
        receipt.added = try entries.save(rows.compactMap(\.entry), notesSightings: walk.notesSightings)
        for row in rows {
            guard let reject = row.reject else { continue }
            try entries.save(reject, key: row.key)
            receipt.rejected += 1
        }
        if progress?.isComplete == true {
            let (removed, unconfirmed) = try entries.settleMisses(firstGeneration: walk.state.firstGeneration)
            receipt.removed = removed
            // A complete walk is the last of its list in this run, so no other copy of `walk` needs to hear of this.
            walk.noteMisses(unconfirmed: unconfirmed)
        }
        try store.saveWalk(
            of: list, state: walk.state.json(), openGaps: walk.openGaps, firstGeneration: walk.state.firstGeneration)
        if let streamRow { try store.save(streamRow, account: list.account, stream: list.stream) }
        return receipt
    }
}
