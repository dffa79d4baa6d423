import SocialSync
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport
import SocialSyncTestSupport

/// One seeded life of a worker: runs that are bounded, throttled, failed and killed while the provider changes. Then
/// the provider calms, and the database must match it.
package final class History {
    package struct Tally {
        package var runs = 0, kills = 0, requests = 0, records = 0

        package init() {}
    }

    private let seed: Int
    private let random: SeededRandomness
    private let clock = VirtualClock()
    private let folder: ScratchFolder
    private let provider: ProviderModel
    private let process: SimulatedProcess

    package init(seed: Int, log: @escaping (String) -> Void = { _ in }) throws {
        let random = SeededRandomness(seed: seed)
        (self.seed, self.random, folder) = (seed, random, try ScratchFolder(inMemory: true))
        let all = [
            [ListStyle(name: "posts", kind: .sinceTimeline, random: random)],
            [ListStyle(name: "likes", kind: .keyedTimeline, random: random)],
            [ListStyle(name: "shelf", kind: .collection, random: random)],
            [
                ListStyle(name: "lists", kind: .collection, random: random),
                ListStyle(name: "members", kind: .collection, parent: "lists", random: random),
            ],
        ]
        let chosen = random.number(in: 0...3)
        let limits = LimitModel(
            style: random.pick(LimitModel.Style.allCases), allowance: random.pick([1, 4, 12, 40]),
            length: .seconds(random.pick([10, 60, 900])))
        provider = ProviderModel(
            accounts: random.chance(0.3) ? ["ada", "bo"] : ["ada"],
            styles: all.indices.filter { $0 == chosen || random.chance(0.25) }.flatMap { all[$0] }, limits: limits,
            clock: clock, random: random)
        process = SimulatedProcess(provider: provider, clock: clock, random: random)
        process.log = log
        for style in provider.styles { log("\(style)") }
    }

    /// Throws what went wrong, with the seed.
    package func play(adding tally: inout Tally) throws(Failure) {
        do {
            for path in provider.paths {
                for _ in 0..<random.number(in: 0...14) {
                    clock.advance(by: .seconds(random.pick([0, 60, 4000])))
                    provider.add(to: path)
                }
            }
            try storm(&tally)
            try calm(&tally)
        } catch {
            throw Failure("Seed \(seed): \(error)")
        }
    }

    private func config() throws -> Config {
        try Config.load(path: folder.path + "/config.json", auth: AuthSchemes.builtIn)
    }

    private func storm(_ tally: inout Tally) throws {
        try provider.install(in: folder, backfill: random.chance(0.2) ? random.number(in: 1...8) : nil)
        let config = try config()
        provider.faultRate = random.pick([0, 0.02, 0.06])
        for _ in 0..<random.number(in: 3...10) {
            var options = SyncOptions()
            (options.force, options.full) = (random.chance(0.2), random.chance(0.04))
            options.maxRequests = random.chance(0.4) ? random.number(in: 1...6) : nil
            options.maxWait = .seconds(random.pick([0, 90, 90]))
            options.maxTime = .seconds(random.pick([2, 1800, 1800]))
            try run(
                config, options: options, killedAfter: random.chance(0.45) ? random.number(in: 0...45) : .max, &tally)
            clock.advance(by: .seconds(random.pick([1, 300, 300, 7200])))
            for _ in 0..<random.number(in: 0...5) { provider.changeSomething() }
        }
    }

    /// With no faults and no bound, ordinary runs must find every record; a full one must also find every edit.
    private func calm(_ tally: inout Tally) throws {
        provider.faultRate = 0
        try provider.install(in: folder)
        let config = try config()
        var options = SyncOptions()
        (options.maxWait, options.maxTime) = (.hours(2), .days(5))
        // One run to finish any walk that was under way, and two whole walks to confirm a removal.
        for round in 1...3 {
            clock.advance(by: .days(8))
            let report = try run(config, options: options, &tally)
            // Until a whole walk of its parent, a child may still be asked for a list that has gone.
            if let stream = report?.streams.first(where: { $0.state != .ok && (round > 1 || $0.stream != "members") }) {
                throw Failure("\(stream.name) is \(stream.status) in the calm: \(stream.error ?? "")")
            }
        }
        try Audit(folder: folder, provider: provider).checkEntries()
        options.full = true
        try run(config, options: options, &tally)
        try Audit(folder: folder, provider: provider).checkContents()
        tally.records += provider.lists.values.reduce(0) { $0 + $1.items.count }
    }

    @discardableResult
    private func run(_ config: Config, options: SyncOptions, killedAfter steps: Int = .max, _ tally: inout Tally) throws
        -> SyncReport?
    {
        process.log("run \(options)")
        let report = try process.run(config, options: options, killedAfter: steps)
        (tally.runs, tally.requests) = (tally.runs + 1, tally.requests + process.requests.count)
        if report == nil { tally.kills += 1 }
        if let violation = provider.limits.violations.first { throw Failure(violation) }
        if let stream = report?.streams.first(where: { $0.state == .needsLogin }) {
            throw Failure("\(stream.name) lost its grant: \(stream.error ?? "")")
        }
        if !process.requests.isEmpty { try Audit(folder: folder, provider: provider).checkRemovals() }
        return report
    }
}
