import SocialSyncConfiguration
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport

/// Maps stored `raw` again with today's descriptors. It sends nothing.
///
/// Rows go a batch to a transaction, and one that is right already is left alone. So it can be killed and run again.
package struct Remap {
    /// What became of the rows of one kind that have `raw`.
    package struct Tally: Equatable, Sendable {
        package var read = 0
        package var changed = 0
        /// No shape finds the row's id in its `raw`.
        package var unmatched = 0

        package init() {}
    }

    /// Thrown to undo a dry run's batch.
    private struct Rehearsal: Error {}

    private static let batchSize = 1000

    private let config: Config
    private let accounts: [Account]
    private let isDryRun: Bool

    /// With no `names`, every account is meant.
    package init(config: Config, accounts names: [String], isDryRun: Bool) throws(Failure) {
        var chosen: [Account] = []
        for name in names { chosen.append(try config.account(named: name)) }
        self.config = config
        self.isDryRun = isDryRun
        accounts = names.isEmpty ? config.accounts : chosen
    }

    /// Nil if a sync holds the lock for longer than `patience`. `progress` is told the share of a kind that is done.
    package func perform(now: Instant, patience: Duration, progress: (Kind, Double) -> Void = { _, _ in }) throws
        -> [Kind: Tally]?
    {
        guard Files.exists(config.database) else { return [:] }
        guard let store = try Store.lockingForSync(path: config.database, patience: patience) else { return nil }
        let origins = try RecordOrigins(config: config, chosen: accounts, store: store)
        let rewriter = RecordRewriter(store: store, now: now)
        var tallies: [Kind: Tally] = [:]
        for kind in Kind.allCases {
            let records = try RawRecords(of: kind, in: store)
            var tally = Tally()
            var ids = try records.ids(after: .min, limit: Self.batchSize)
            while let last = ids.last {
                try batch(in: store) {
                    for id in ids {
                        guard let stored = try records.record(id, on: origins.networks), origins.includes(stored)
                        else { continue }
                        try remap(stored, from: origins, by: rewriter, counting: &tally)
                    }
                }
                progress(kind, Double(last) / Double(max(1, records.lastID)))
                ids = try records.ids(after: last, limit: Self.batchSize)
            }
            tallies[kind] = tally
        }
        if !isDryRun { try SearchIndex.catchUp(in: store.database) }
        return tallies
    }

    private func remap(
        _ stored: RawRecord, from origins: RecordOrigins, by rewriter: RecordRewriter, counting tally: inout Tally
    ) throws {
        tally.read += 1
        guard let (copy, authority) = origins.bestCopy(of: stored) else {
            tally.unmatched += 1
            return
        }
        if try rewriter.rewrite(stored, as: copy, authority: authority) { tally.changed += 1 }
    }

    private func batch(in store: Store, _ body: () throws -> Void) throws {
        do {
            try store.transaction {
                try body()
                if isDryRun { throw Rehearsal() }
            }
        } catch is Rehearsal {
            return
        }
    }
}
