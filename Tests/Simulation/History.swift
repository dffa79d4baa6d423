import SocialSync
import SocialSyncConfiguration
import SocialSyncSupport
import SocialSyncTestSupport

/// One seeded life of a worker: runs that are bounded, throttled, failed and killed while the provider changes. Then
/// the provider calms, and the database must match it.
package final class History {
    private let seed: Int
    private let random: SeededRandomness
    private let clock = VirtualClock()
    private let folder: ScratchFolder
    private let provider: ProviderModel
    private let process: SimulatedProcess

    package init(seed: Int, log: ((String) -> Void)? = nil) throws {
        let random = SeededRandomness(seed: seed)
        self.seed = seed
        self.random = random
        folder = try ScratchFolder(inMemory: true)
        provider = ProviderModel(clock: clock, random: random)
        process = SimulatedProcess(provider: provider, clock: clock, random: random)
        process.log = log
        for style in provider.styles { log?("\(style)") }
    }

    /// Throws what went wrong, with the seed.
    package func play(adding tally: inout Tally) throws(Failure) {
        do {
            provider.fill(upTo: 14)
            try storm(&tally)
            try calm(&tally)
        } catch {
            throw Failure("Seed \(seed): \(error)")
        }
    }

    private func storm(_ tally: inout Tally) throws {
        let config = try provider.install(in: folder, backfill: random.chance(0.2) ? random.number(in: 1...8) : nil)
        provider.faultRate = random.pick([0, 0.02, 0.06])
        for _ in 0..<random.number(in: 3...10) {
            let rough = RoughRun(random: random)
            try run(config, options: rough.options, killedAfter: rough.steps, &tally)
            clock.advance(by: .seconds(random.pick([1, 300, 300, 7200])))
            for _ in 0..<random.number(in: 0...5) { provider.changeSomething() }
        }
    }

    /// With no faults and no bound, ordinary runs must find every record; a full one must also find every edit.
    private func calm(_ tally: inout Tally) throws {
        provider.faultRate = 0
        let config = try provider.install(in: folder)
        var options = SyncOptions.patient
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
        process.log?("run \(options)")
        let report = try process.run(config, options: options, killedAfter: steps)
        tally.countRun(requests: process.requests.count, wasKilled: report == nil)
        if let violation = provider.limits.violations.first { throw Failure(violation) }
        if let stream = report?.streams.first(where: { $0.state == .needsLogin }) {
            throw Failure("\(stream.name) lost its grant: \(stream.error ?? "")")
        }
        if !process.requests.isEmpty { try Audit(folder: folder, provider: provider).checkRemovals() }
        return report
    }
}
