import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport

/// A run that may be forced, bounded or killed.
struct RoughRun {
    var options = SyncOptions()
    /// How many steps it lives for.
    let steps: Int

    init(random: SeededRandomness) {
        options.force = random.chance(0.2)
        options.full = random.chance(0.04)
        options.maxRequests = random.chance(0.4) ? random.number(in: 1...6) : nil
        options.maxWait = .seconds(random.pick([0, 90, 90]))
        options.maxTime = .seconds(random.pick([2, 1800, 1800]))
        steps = random.chance(0.45) ? random.number(in: 0...45) : .max
    }
}

extension SyncOptions {
    /// An ordinary run that sleeps through every limit of the model.
    static var patient: SyncOptions {
        var options = SyncOptions()
        options.maxWait = .hours(2)
        options.maxTime = .days(5)
        return options
    }
}
