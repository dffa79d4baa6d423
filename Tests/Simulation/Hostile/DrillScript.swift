import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport

/// What happens in each drill, and what must come of it.
struct DrillScript {
    private let world: World
    private let path = "/ada/list"
    private let list: ListModel
    private let tricks: ListTricks

    init(world: World) throws {
        guard let list = world.model.lists[path], let tricks = list.tricks else { throw Finding("a drill has no list") }
        self.world = world
        self.list = list
        self.tricks = tricks
    }

    private var random: SeededRandomness { world.random }
    private var provider: HostileProvider { world.provider }
    private var style: ListStyle { list.style }
    /// For the list, in the last run.
    private var requests: Int { provider.requests[path] ?? 0 }

    func play(_ drill: Drill) throws {
        switch drill {
        case .oddRecords: try oddRecords()
        case .wrongMark: try wrongMark()
        case .hiddenList: try hiddenList()
        case .shortList: try shortList()
        case .tinyBounds: try tinyBounds()
        case .noProgress: try noProgress()
        case .outage: try outage()
        case .keptCursor: try keptCursor()
        case .fixedToken: try fixedToken()
        case .mendedClock: try mendedClock()
        case .worseCopies: try worseCopies()
        case .timelineRemovals: try timelineRemovals()
        case .billedTimeline: try billedTimeline()
        }
    }

    // MARK: Steps that drills share

    /// Records that are `apart` in time.
    private func post(_ count: Int, apart: Duration = .seconds(20)) {
        for _ in 0..<count {
            world.pass(apart)
            world.model.add(to: path)
        }
    }

    /// A first sync among bounds and kills, and then one that finishes it, all long before the first audit.
    private func syncFirst(_ count: Int) throws {
        post(count)
        for _ in 0..<random.number(in: 0...2) {
            let rough = RoughRun(random: random)
            try world.run(after: .minutes(5), rough.options, killedAfter: rough.steps)
        }
        try world.run(after: .hours(2))
        try requireWhole(else: "a first sync is not whole")
    }

    private func status() throws -> StreamStatus {
        guard let status = try world.statuses()[path] else { throw Finding("a stream is not in status", path) }
        return status
    }

    private func requireWhole(else check: String) throws {
        let missing = world.oracle.missing(from: path)
        if !missing.isEmpty { throw Finding(check, "\(missing.count) missing, \(try status().summary)") }
    }

    private func removedIDs() -> [Int] { (world.oracle.entries[path] ?? []).filter(\.isRemoved).map(\.id) }

    private func bounded(to requests: Int?) -> SyncOptions {
        var options = SyncOptions()
        options.maxRequests = requests
        options.maxWait = .zero
        return options
    }

    // MARK: Marks

    private func oddRecords() throws {
        try syncFirst(random.number(in: 1...8))
        // With paging by id, a page of records without one leaves no way on.
        let acts = [Act.futureRecord, .adverts, .missingIDs].filter {
            $0.suits(style) && ($0 != .missingIDs || !style.pagesByID)
        }
        let act = random.pick(acts)
        provider.begin(act, on: path)
        for _ in 1...3 {
            try world.run(after: .minutes(5))
            post(random.number(in: 0...12), apart: .seconds(5))
        }
        provider.postsDuringReplies = false
        try world.run(after: .minutes(5))
        try requireWhole(else: "\(act) loses records before the audit")
    }

    private func wrongMark() throws {
        try syncFirst(random.number(in: 1...8))
        let episode = provider.begin(.outsizedID, on: path)
        try world.run(after: .minutes(5))
        provider.end(episode)
        post(random.number(in: 1...12))
        for _ in 1...4 { try world.run(after: .days(2)) }
        try requireWhole(else: "a wrong mark does not heal within eight days")
        post(2)
        try world.run(after: .minutes(5))
        try requireWhole(else: "an audit leaves a wrong mark in place")
        try world.run(after: .days(8))
        try require(requests == 1, else: "a quiet audit reads more than one page", "\(requests) requests")
    }

    // MARK: Counts

    private func hiddenList() throws {
        try syncFirst(random.number(in: 12...20))
        let act = random.pick([Act.emptyList, .cap, .noNextLink].filter { $0.suits(style) })
        let episode = provider.begin(act, on: path) { $0.length = random.number(in: 1...5) }
        for _ in 1...3 { try world.run(after: .hours(1)) }
        try require(removedIDs().isEmpty, else: "a hidden list loses its entries", "\(act)")
        // Where the first page is as it was, its ETag spares the walk, and so nothing is missed that could be held.
        let wasMissed = list.items.contains { tricks.ledger.misses(of: $0.id).all > 1 }
        let isSpared = style.isConditional && !wasMissed
        try require(isSpared || !status().warnings.isEmpty, else: "held removals have no warning", "\(act)")
        provider.end(episode)
        let gone = list.items[0].id
        world.model.delete(at: 0, from: path)
        for _ in 1...3 { try world.run(after: .hours(1)) }
        try require(removedIDs() == [gone], else: "a real removal is held", "\(gone)")
        try require(!status().tellsOfTrouble, else: "a warning outlives its cause")
    }

    private func shortList() throws {
        post(random.number(in: 40...60))
        let act = random.pick([Act.cap, .noNextLink].filter { $0.suits(style) })
        provider.begin(act, on: path) { $0.length = random.number(in: 2...8) }
        for _ in 1...2 { try world.run(after: .hours(1)) }
        let status = try status()
        try require(!status.warnings.isEmpty, else: "a capped list is far short in silence", status.summary)
        try require(status.state == .ok, else: "a cap counts as a failure", status.summary)
    }

    // MARK: Progress

    private func tinyBounds() throws {
        if random.chance(0.7) { try syncFirst(random.number(in: 4...16)) }
        post(random.number(in: 6...14), apart: .seconds(5))
        let options = bounded(to: random.number(in: 1...3))
        // A request for the head and one for the profile may each take a run between two pages of the backlog.
        let pages = list.items.count / style.pageSize + 2
        for _ in 0..<3 * pages + 3 where !world.oracle.missing(from: path).isEmpty {
            try world.run(after: .minutes(16), options)
        }
        try requireWhole(else: "bounded runs make no progress")
    }

    private func noProgress() throws {
        post(20)
        try world.run(after: .zero, bounded(to: 3))
        // Either no request is allowed, or each outlasts its run.
        provider.stalls = random.chance(0.7)
        var options = bounded(to: provider.stalls ? nil : 0)
        options.maxTime = .seconds(2)
        for _ in 1...27 { try world.run(after: .hours(1), options) }
        let status = try status()
        try require(status.isUnhealthy, else: "a stream without progress is not stale", status.summary)
    }

    // MARK: Refusals and outages

    private func outage() throws {
        try syncFirst(random.number(in: 1...6))
        let act = random.pick([Act.blockPage, .brieflyOnline])
        let episode = provider.begin(act) { $0.length = 0 }
        for _ in 0..<random.number(in: 1...8) { try world.run(after: .hours(random.pick([1, 2, 9]))) }
        provider.end(episode)
        post(2, apart: .zero)
        try world.run(after: .minutes(act == .blockPage ? 61 : 16))
        try requireWhole(
            else: act == .blockPage ? "not back an hour after a block page" : "not back 15 minutes after being offline")
    }

    private func keptCursor() throws {
        post(30)
        try world.run(after: .zero, bounded(to: 5))
        let episode = provider.begin(.brieflyOnline) { $0.length = 0 }
        for _ in 1...5 { try world.run(after: .hours(2)) }
        provider.end(episode)
        // A numbered walk may step back a page when it resumes.
        let most = world.oracle.missing(from: path).count + style.pageSize
        try world.run(after: .hours(2))
        try requireWhole(else: "a walk does not go on after being offline")
        try require(tricks.ledger.objectsServed <= most, else: "being offline costs a walk its place")
    }

    private func fixedToken() throws {
        try syncFirst(random.number(in: 1...6))
        let isStray = random.chance(0.5)
        let episode = provider.begin(isStray ? .strayRefusal : .refusal)
        var tries = 0
        for _ in 0..<(isStray ? 1 : 16) {
            try world.run(after: .minutes(61))
            if world.requestCount > 0 { tries += 1 }
        }
        try require(tries <= 8, else: "a refused token is tried too often", "in \(tries) of 16 hourly runs")
        provider.end(episode)
        post(2, apart: .zero)
        try world.run(after: isStray ? .minutes(61) : .hours(25))
        try requireWhole(else: "a fixed token does not recover by itself")
        try require(world.statuses().values.allSatisfy { $0.state == .ok }, else: "a refusal outlives the recovery")
    }

    /// Every wait here lasts at most 15 minutes: a spent budget, a Retry-After or a first back-off.
    private func mendedClock() throws {
        try syncFirst(random.number(in: 1...6))
        world.pass(.hours(1))
        let jump = Duration.days(random.pick([1, 20, 400]))
        let isAheadFirst = random.chance(0.5)
        if isAheadFirst { provider.setClock(aheadBy: jump) }
        post(10, apart: .zero)
        provider.setback = random.pick([
            nil, Response(status: 503), Response(status: 429, headers: ["Retry-After": "600"]),
        ])
        try world.run(after: .zero, bounded(to: nil))
        provider.setback = nil
        provider.setClock(aheadBy: isAheadFirst ? .zero : .zero - jump)
        post(1, apart: .zero)
        // The first run sees that the clock has gone back, and may start each wait afresh.
        try world.run(after: .seconds(1), bounded(to: nil))
        let first = world.requestCount
        try world.run(after: .minutes(17), bounded(to: nil))
        try require(first + world.requestCount > 0, else: "a wait outlasts its length after the clock is set back")
        // A collection whose walk a limit has cut short finishes that walk before it reads its top again.
        if try status().openGaps > 0 { try world.run(after: .minutes(17)) }
        try world.run(after: .minutes(17))
        try requireWhole(else: "a stream stays behind after the clock is set back")
    }

    // MARK: Copies, removals and bills

    /// After every run the oracle checks that no text or link is lost.
    private func worseCopies() throws {
        try syncFirst(8)
        provider.begin(.blankRecord, on: path) { $0.items = [list.items[2]] }
        provider.begin(.placeholder, on: path) { $0.items = Array(list.items[3...5]) }
        tricks.tellsLanguage = false
        var options = SyncOptions.patient
        options.full = true
        try world.run(after: .hours(1), options)
        let tombstone = [String(list.items[2].id)]
        let table = style.isTimeline ? "posts" : "items"
        let marked = try world.folder.rows("SELECT remote_id FROM \(table) WHERE deleted_at IS NOT NULL")
        try require(marked == tombstone, else: "deleted_at is not on the tombstone alone", "\(marked)")
        guard style.isTimeline else { return }
        let kept = try world.folder.rows("SELECT remote_id FROM posts WHERE lang IS NOT NULL")
        try require(
            kept == tombstone, else: "an absent value does not clear its column, or a tombstone does", "\(kept)")
    }

    private func timelineRemovals() throws {
        try syncFirst(random.number(in: 10...16))
        // Against a figure, a cap would hold back the real removal too.
        let isCapped = random.chance(0.5)
        let mustMark = !isCapped || !style.hasFigure
        if isCapped { provider.begin(.cap, on: path) { $0.length = random.number(in: 5...8) } }
        let reachesTotal = style.hasTotal && !isCapped
        let index = reachesTotal && random.chance(0.5) ? list.items.count - 1 : random.number(in: 0...3)
        let gone = list.items[index].id
        world.model.delete(at: index, from: path)
        try world.run(after: .hours(25))
        try require(removedIDs().isEmpty, else: "a post is marked removed after one walk")
        for _ in 1...2 { try world.run(after: .hours(25)) }
        try require(removedIDs() == [gone] || !mustMark, else: "a deleted post is not marked removed", "\(gone)")
    }

    private func billedTimeline() throws {
        try syncFirst(random.number(in: 15...30))
        for delay in [Duration.minutes(5), .days(2), .days(8)] {
            try world.run(after: delay)
            let read = tricks.ledger.objectsServed
            try require(read <= 10, else: "a quiet poll of a billed timeline reads over 10 objects", "\(read)")
        }
        post(120)
        try world.run(after: .minutes(5))
        try requireWhole(else: "growing pages lose records")
        try require(requests <= 8, else: "pages do not grow", "\(requests) requests for 120 records")
    }
}
