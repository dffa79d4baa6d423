/// What one list's replies have kept from the client, record by record. The oracle's excuses rest on this alone.
final class Ledger {
    private struct Misses {
        /// For each walk that may have missed the record: whether a figure showed that something was missing.
        var wereShown: [Bool] = []
        /// How many of them came before the record was last served in this run.
        var outdated = 0
    }

    private var excuses: [Int: Excuse] = [:]
    private var misses: [Int: Misses] = [:]
    /// The ids of records that have come as a tombstone or with a placeholder.
    var servedBlank: Set<Int> = []
    /// In this run.
    private(set) var objectsServed = 0

    func excuse(forLossOf id: Int) -> Excuse? { excuses[id] }

    /// Since the client last stored it.
    func misses(of id: Int) -> (all: Int, unshown: Int) {
        let wereShown = misses[id]?.wereShown ?? []
        return (wereShown.count, wereShown.count { !$0 })
    }

    func excuseLoss(of items: some Sequence<ListModel.Item>, as excuse: Excuse) {
        for item in items { excuses[item.id] = excuse }
    }

    func noteMiss(of items: some Sequence<ListModel.Item>, isShownByFigure: Bool) {
        for item in items { misses[item.id, default: Misses()].wereShown.append(isShownByFigure) }
    }

    func noteServed(_ items: [ListModel.Item]) {
        objectsServed += items.count
        for item in items {
            guard let count = misses[item.id]?.wereShown.count else { continue }
            misses[item.id]?.outdated = count
        }
    }

    /// After a kill or a lost reply, the client need not have stored what it was served.
    func startRun(lastRunStoredAll: Bool) {
        objectsServed = 0
        misses = misses.mapValues {
            Misses(wereShown: Array($0.wereShown.dropFirst(lastRunStoredAll ? $0.outdated : 0)))
        }
    }
}
