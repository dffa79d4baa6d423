import Foundation
import SocialSyncSimulation
import SocialSyncTestSupport

/// Why one history failed.
struct FailedHistory: Error, CustomStringConvertible {
    /// The same for all that fail in this way.
    let cause: String
    let description: String
}

/// Plays a history for each seed, on every core, and prints the failures and totals. True if all passed.
func playAll(_ seeds: Range<Int>, _ play: @Sendable (Int, inout Tally) throws -> Void) -> Bool {
    let total = Shared(Tally())
    let failures = Shared<[Int: FailedHistory]>([:])
    DispatchQueue.concurrentPerform(iterations: seeds.count) { index in
        let seed = seeds.lowerBound + index
        var tally = Tally()
        do {
            try play(seed, &tally)
        } catch {
            let failure = error as? FailedHistory ?? FailedHistory(cause: "other", description: "\(error)")
            failures.update { $0[seed] = failure }
        }
        total.update { $0.add(tally) }
    }
    let failed = failures.value.sorted { $0.key < $1.key }
    for (_, failure) in failed { print(failure) }
    for (cause, group) in Dictionary(grouping: failed, by: \.value.cause).sorted(by: { $0.key < $1.key }) {
        print(
            "\(group.count) failed: \(cause) (seeds \(group.prefix(6).map { String($0.key) }.joined(separator: " ")))")
    }
    let sum = total.value
    for (excuse, count) in sum.excuses.sorted(by: { $0.key < $1.key }) { print("\(count) excused: \(excuse)") }
    print(
        "\(seeds.count) histories: \(sum.runs) runs, \(sum.kills) kills, \(sum.requests) requests, \(sum.records) records"
    )
    print("\(seeds.count - failed.count) passed, \(failed.count) failed")
    return failed.isEmpty
}
