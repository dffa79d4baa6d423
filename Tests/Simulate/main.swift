import Foundation
import SocialSyncSimulation

func exitWithUsage() -> Never {
    print(
        """
        Usage: SocialSyncSimulate histories COUNT [FIRST]  honest histories, from seed FIRST
               SocialSyncSimulate seed SEED                one of them, with every request and reply
               SocialSyncSimulate hostile COUNT [FIRST]    hostile histories
               SocialSyncSimulate hostile-seed SEED        one of them, with every run, act, request and reply
               SocialSyncSimulate days COUNT               five-minute ticks, against the fewest requests

        To narrow hostile histories down:
          --acts=A,B       only storms, of these acts or of none: \(Act.allCases.map(\.rawValue).joined(separator: " "))
          --drill=NAME     only this drill: \(Drill.allCases.map(\.rawValue).joined(separator: " "))
          --released-keys  only the descriptor keys of release 1.0.0
        """)
    exit(2)
}

func settings(from options: [String]) -> HostileHistory.Settings {
    var settings = HostileHistory.Settings()
    for option in options {
        let words = option.split { $0 == "=" || $0 == "," }.map(String.init)
        let names = words.dropFirst().filter { $0 != "none" }
        switch words[0] {
        case "--acts":
            settings.acts = names.compactMap(Act.init)
            if settings.acts?.count != names.count { exitWithUsage() }
        case "--drill":
            settings.drill = Drill(rawValue: names.joined())
            if settings.drill == nil { exitWithUsage() }
        case "--released-keys": settings.usesLaterKeys = false
        default: exitWithUsage()
        }
    }
    return settings
}

func playHostile(seed: Int, settings: HostileHistory.Settings, log: ((String) -> Void)?, tally: inout Tally) throws {
    let history = try HostileHistory(seed: seed, settings: settings, log: log)
    do {
        try history.play(adding: &tally)
    } catch {
        let cause = (error as? Finding)?.check ?? "\(error)"
        throw FailedHistory(cause: cause, description: "Seed \(seed), \(history.title): \(error)")
    }
}

func playYear(days: Int) throws -> Bool {
    let year = try CronYear(days: days)
    print("\(year.requests) requests; the fewest allowed is \(year.fewest)")
    for (day, size) in year.bookkeeping.enumerated() where day % 30 == 6 || day == days - 1 {
        print("day \(day + 1): bookkeeping holds \(size.rows) rows, \(size.bytes) bytes")
    }
    return year.isCloseToFewest
}

/// True if all went well.
func perform(_ arguments: [String]) throws -> Bool {
    let settings = settings(from: arguments.filter { $0.hasPrefix("--") })
    let words = arguments.filter { !$0.hasPrefix("--") }
    let numbers = words.dropFirst().compactMap { Int($0) }
    guard let number = numbers.first, number >= 0, numbers.count == words.count - 1 else { exitWithUsage() }
    let isReplay = words[0].hasSuffix("seed")
    let first = numbers.dropFirst().first ?? 0
    let seeds = isReplay ? number..<number + 1 : first..<first + number
    let printLine: @Sendable (String) -> Void = { print($0) }
    let log = isReplay ? printLine : nil
    switch words[0] {
    case "histories", "seed": return playAll(seeds) { try History(seed: $0, log: log).play(adding: &$1) }
    case "hostile", "hostile-seed":
        return playAll(seeds) { try playHostile(seed: $0, settings: settings, log: log, tally: &$1) }
    case "days": return try playYear(days: number)
    default: exitWithUsage()
    }
}

exit(try perform(Array(CommandLine.arguments.dropFirst())) ? 0 : 1)
