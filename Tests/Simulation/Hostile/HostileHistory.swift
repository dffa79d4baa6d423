import SocialSyncTestSupport

/// One seeded life of a worker whose provider cannot be believed: a storm of several acts, or a drill of one rule.
package struct HostileHistory {
    /// Ways to narrow the histories down, in search of a cause.
    package struct Settings: Sendable {
        /// Plays only storms, with these acts.
        package var acts: [Act]?
        /// Plays only this drill.
        package var drill: Drill?
        /// Without them the descriptor is one that release 1.0.0 takes.
        package var usesLaterKeys = true

        package init() {}
    }

    private let world: World
    private let drill: Drill?
    private let acts: [Act]

    package init(seed: Int, settings: Settings = Settings(), log: ((String) -> Void)? = nil) throws {
        let random = SeededRandomness(seed: seed)
        let clock = MachineClock()
        // These are drawn even where the settings overrule them, so that a seed keeps its provider.
        let drawnDrill = random.chance(0.35) ? random.pick(Drill.allCases) : nil
        let drawnActs = (0..<random.number(in: 1...5)).map { _ in random.pick(Act.allCases) }
        drill = settings.acts == nil ? settings.drill ?? drawnDrill : nil
        acts = settings.acts ?? drawnActs
        let makeModel = drill?.model ?? Storm.model
        let model = makeModel(settings.usesLaterKeys, clock.truth, random)
        world = try World(model: model, clock: clock, random: random, log: log)
    }

    /// Such as `drill outage` or `storm of cap,adverts`.
    package var title: String {
        guard let drill else { return "storm of " + acts.map(\.rawValue).joined(separator: ",") }
        return "drill \(drill)"
    }

    /// Throws a `Finding` for the first promise that is broken.
    package func play(adding tally: inout Tally) throws {
        defer { tally.add(world.tally) }
        if let drill {
            try DrillScript(world: world).play(drill)
        } else {
            try Storm(world: world, acts: acts).play()
        }
        try world.oracle.checkHistoryAndIntegrity()
        for list in world.model.lists.values { tally.records += list.items.count }
        for excuse in world.oracle.excusesUsed { tally.excuses[excuse.rawValue, default: 0] += 1 }
    }
}
