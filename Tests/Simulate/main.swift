// Usage: Simulate histories COUNT [FIRST_SEED] | Simulate seed SEED | Simulate days COUNT
import Foundation
import SocialSyncSimulation
import SocialSyncSupport

let arguments = Array(CommandLine.arguments.dropFirst())
let numbers = arguments.dropFirst().compactMap { Int($0) }
var tally = History.Tally()

switch (arguments.first, numbers.first) {
case ("histories", let count?):
    let first = numbers.dropFirst().first ?? 0
    var failures = 0
    for seed in first..<first + count {
        do {
            try History(seed: seed).play(adding: &tally)
        } catch {
            failures += 1
            print(error)
        }
    }
    print(
        "\(count) histories: \(tally.runs) runs, \(tally.kills) kills, \(tally.requests) requests, \(tally.records) records"
    )
    print("\(count - failures) passed, \(failures) failed")
    exit(failures == 0 ? 0 : 1)
case ("seed", let seed?):
    do {
        try History(seed: seed) { print($0) }.play(adding: &tally)
    } catch {
        print(error)
        exit(1)
    }
case ("days", let days?):
    let year = try CronYear(days: days)
    print("\(year.requests) requests; the fewest allowed is \(year.fewest)")
    for (day, size) in year.bookkeeping.enumerated() where day % 30 == 6 || day == days - 1 {
        print("day \(day + 1): bookkeeping holds \(size.rows) rows, \(size.bytes) bytes")
    }
    exit(year.requests * 100 <= year.fewest * 105 ? 0 : 1)
default:
    print("Usage: Simulate histories COUNT [FIRST_SEED] | Simulate seed SEED | Simulate days COUNT")
    exit(2)
}
