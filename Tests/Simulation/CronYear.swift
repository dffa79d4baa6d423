import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport

/// Five-minute ticks against a healthy provider, beside a count of the fewest requests that its descriptor allows.
package struct CronYear {
    private struct Feed {
        let style: ListStyle
        let ticksBetweenPolls: Int
        let arrivalsPerDay: Double
        var unseen = 0
    }

    private static let ticksPerDay = 288

    package private(set) var requests = 0
    package private(set) var fewest = 0
    /// Rows and bytes in the bookkeeping tables at the end of each day.
    package private(set) var bookkeeping: [(rows: Int, bytes: Int)] = []

    /// An audit takes the place of an ordinary poll, so `fewest` makes no allowance for audits.
    package var isCloseToFewest: Bool { requests * 100 <= fewest * 102 }

    package init(days: Int) throws {
        let clock = VirtualClock()
        let random = SeededRandomness(seed: 7)
        let folder = try ScratchFolder(inMemory: true)
        var feeds = [
            Feed(style: ListStyle(name: "home", kind: .sinceTimeline), ticksBetweenPolls: 1, arrivalsPerDay: 60),
            Feed(
                style: ListStyle(name: "posts", kind: .sinceTimeline, paging: .link, every: "15m"),
                ticksBetweenPolls: 3, arrivalsPerDay: 5),
            Feed(
                style: ListStyle(name: "likes", kind: .keyedTimeline, every: "1h"), ticksBetweenPolls: 12,
                arrivalsPerDay: 10),
            Feed(
                style: ListStyle(name: "followers", kind: .collection, every: "1d"), ticksBetweenPolls: 288,
                arrivalsPerDay: 1),
            Feed(
                style: ListStyle(name: "shelf", kind: .collection, every: "6h", fullEvery: "7d"), ticksBetweenPolls: 72,
                arrivalsPerDay: 1),
        ]
        let provider = ProviderModel(
            accounts: ["ada"], styles: feeds.map(\.style),
            limits: LimitModel(style: .both, allowance: 300, length: .minutes(15)),
            clock: clock, random: random)
        let config = try provider.install(in: folder)
        let process = SimulatedProcess(provider: provider, clock: clock, random: random)
        for path in provider.paths { provider.add(150, to: path) }
        let start = clock.now
        for tick in 0..<days * Self.ticksPerDay {
            // Cron starts a job a little late, and never equally so.
            clock.advance(by: start + .minutes(5 * tick) + .milliseconds(random.number(in: 0...9000)) - clock.now)
            for index in feeds.indices {
                let path = "/ada/\(feeds[index].style.name)"
                if random.chance(feeds[index].arrivalsPerDay / Double(Self.ticksPerDay)) {
                    provider.add(to: path)
                    feeds[index].unseen += 1
                }
                guard tick % feeds[index].ticksBetweenPolls == 0 else { continue }
                fewest += Self.pagesNeeded(for: feeds[index], size: provider.lists[path]?.items.count ?? 0, tick: tick)
                feeds[index].unseen = 0
            }
            // The identity once a day, and a token every two hours.
            fewest += (tick % Self.ticksPerDay == 0 ? 1 : 0) + (tick % 24 == 0 ? 1 : 0)
            _ = try process.run(config, options: SyncOptions())
            requests += process.requests.count
            if (tick + 1) % Self.ticksPerDay == 0 { bookkeeping.append(try Self.bookkeepingSize(in: folder)) }
        }
        var options = SyncOptions()
        options.force = true
        _ = try process.run(config, options: options)
        try Audit(folder: folder, provider: provider).checkEntries()
    }

    private static func pagesNeeded(for feed: Feed, size: Int, tick: Int) -> Int {
        func pages(_ records: Int) -> Int { (records + feed.style.pageSize - 1) / feed.style.pageSize }
        if tick == 0 { return pages(size) }
        switch feed.style.kind {
        case .sinceTimeline: return max(1, pages(feed.unseen))
        case .keyedTimeline: return pages(feed.unseen) + 1
        case .collection:
            return feed.style.fullEvery == nil || tick % (7 * ticksPerDay) == 0 ? pages(size) : pages(feed.unseen + 1)
        }
    }

    private static func bookkeepingSize(in folder: ScratchFolder) throws -> (rows: Int, bytes: Int) {
        let rows = try ["accounts", "streams", "walks", "rate_limits", "runs", "rejects", "search_edits"].flatMap {
            try folder.rows("SELECT * FROM \($0)")
        }
        return (rows.count, rows.reduce(0) { $0 + $1.utf8.count })
    }
}
