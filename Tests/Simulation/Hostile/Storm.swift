import SocialSyncSupport
import SocialSyncTestSupport

/// A few acts at once, among faults, bounds and kills. Then come weeks of calm, and the archive must be whole.
struct Storm {
    let world: World
    let acts: [Act]

    private var model: ProviderModel { world.model }
    private var random: SeededRandomness { world.random }

    /// A provider that may have any of the features that a descriptor can name.
    static func model(usesLaterKeys: Bool, clock: VirtualClock, random: SeededRandomness) -> ProviderModel {
        let traits = ProviderModel.Traits(
            isHostile: true, usesLaterKeys: usesLaterKeys, hasFixedToken: random.chance(0.3),
            isBilled: random.chance(0.15) && usesLaterKeys)
        return ProviderModel(traits: traits, clock: clock, random: random) { style in
            var style = style
            if style.isTimeline, random.chance(0.3) { style.fullEvery = random.pick(["2h", "7d"]) }
            let mayMarkRemovals = style.isTimeline && style.fullEvery != nil && !traits.isBilled
            style.marksRemovals = random.chance(0.6) && mayMarkRemovals && usesLaterKeys
            style.isCountedInProfile = random.chance(0.5) && style.parent == nil && usesLaterKeys
            if random.chance(0.25), style.paging != .page, usesLaterKeys { style.largestPage = style.pageSize * 4 }
            return style
        }
    }

    func play() throws {
        model.fill(upTo: random.pick([14, 14, 30]))
        let isBounded = random.chance(0.2)
        if isBounded { try world.setBackfill(random.number(in: 1...8)) }
        try rage()
        if isBounded { try world.setBackfill(nil) }
        try calm()
        try checkOrdinaryPolls()
    }

    private func rage() throws {
        model.faultRate = random.pick([0, 0.02, 0.06])
        for _ in 0..<random.number(in: 4...10) {
            if !acts.isEmpty, random.chance(0.5) { begin(random.pick(acts)) }
            let delay = random.pick([.seconds(1), .minutes(5), .minutes(5), .hours(2), .days(1), Duration.days(3)])
            if random.chance(0.3) {
                try world.run(after: delay)
                model.changeSomething()
            } else {
                try world.runRoughly(after: delay)
            }
        }
    }

    private func begin(_ act: Act) {
        let paths = model.paths.filter { path in
            guard let style = model.lists[path]?.style else { return false }
            // A record without an id could have no list of its own.
            let isParent = model.styles.contains { $0.parent == style.name }
            return act.suits(style) && !(act == .missingIDs && isParent)
        }
        guard !act.isPlayedOnAList || !paths.isEmpty else { return }
        let episode = world.provider.begin(act, on: act.isPlayedOnAList ? random.pick(paths) : nil)
        episode.runsLeft = act.mayLast && random.chance(0.3) ? nil : random.number(in: 1...5)
    }

    /// Ordinary runs, over a week apart: one to finish what was under way, one to audit, two to confirm a removal.
    private func calm() throws {
        model.faultRate = 0
        world.provider.postsDuringReplies = false
        for episode in world.provider.episodes where episode.runsLeft != nil { world.provider.end(episode) }
        for _ in 1...4 {
            try world.run(after: .days(8))
            world.provider.forgetClockJumps()
        }
        // Sleeping through a tight limit can take so long that streams which ended early are overdue again.
        try world.reckon(mayBeOverdue: world.lengthOfLastRun > .minutes(50))
    }

    /// Between audits too, a poll must find what is new, and cost little when nothing is.
    private func checkOrdinaryPolls() throws {
        let timelines = model.paths.filter { model.lists[$0]?.style.isTimeline == true }
        guard !timelines.isEmpty else { return }
        world.pass(.minutes(1))
        var newPosts: [(path: String, id: Int)] = []
        for path in timelines {
            guard let list = model.lists[path] else { continue }
            let post = model.newItem(for: list.style)
            list.insert(post)
            // Odd records may stay on top, and so keep it off a first page that is all there is.
            if !list.isCapped, !list.isBlocked { newPosts.append((path, post.id)) }
        }
        try world.run(after: .minutes(10))
        for (path, id) in newPosts where !world.oracle.live(in: path).contains(id) {
            let isExcused = model.lists[path]?.tricks?.isPlaying(.outsizedID) == true
            try require(isExcused, else: "a poll after the calm misses a new post", "\(path) \(id)")
            world.oracle.allow(.outsizedIDStillListed)
        }
        try world.run(after: .minutes(10))
        for path in timelines {
            guard let list = model.lists[path], list.tricks?.episodes.isEmpty == true, list.style.fullEvery != "2h"
            else { continue }
            // An overlap may span the whole list. Where only an empty page tells the end, that is one more.
            let most = list.style.hasOverlap ? list.items.count / list.style.pageSize + 2 : 2
            let sent = world.provider.requests[path] ?? 0
            try require(sent <= most, else: "a quiet poll wastes requests", "\(path) took \(sent)")
        }
    }
}
