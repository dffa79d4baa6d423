import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport

/// The modelled provider's rate limits, and its judgement of whether the worker should have known better.
final class LimitModel {
    enum Style: CaseIterable { case none, perAccount, perApp, moving, both }

    private final class Window {
        let end: Instant
        var used = 0
        /// The last job that had started when the worker first stored a reading of this window.
        var knownAfterJob: Int?

        init(end: Instant) { self.end = end }
    }

    let style: Style
    private let allowance: Int
    private let length: Duration
    private var windows: [String: Window] = [:]
    private var bans: [String: Window] = [:]
    private var arrivals: [Instant] = []
    /// What the last reply told. It counts as known once the worker has had a chance to store it.
    private var justTold: [Window] = []
    var violations: [String] = []

    init(style: Style, allowance: Int, length: Duration) {
        self.style = style
        self.allowance = allowance
        self.length = length
    }

    convenience init(random: SeededRandomness) {
        self.init(
            style: random.pick(Style.allCases), allowance: random.pick([1, 4, 12, 40]),
            length: .seconds(random.pick([10, 60, 900])))
    }

    var descriptor: JSONValue {
        let told: JSONValue = [
            "scope": style == .perApp ? "app" : "account", "remaining": "X-Left", "reset": "X-Reset",
            "reset_format": style == .perApp ? "delay" : "epoch",
        ]
        let moving: JSONValue = [
            "scope": "provider", "requests": JSONValue(allowance), "per": "\(length.milliseconds)ms",
        ]
        switch style {
        case .none: return []
        case .perAccount, .perApp: return [told]
        case .moving: return [moving]
        case .both: return [told, moving]
        }
    }

    /// Counts a request, and returns the headers for its reply and whether it is over a limit.
    func charge(_ account: String, job: Int, now: Instant) -> (headers: Headers, isOver: Bool) {
        func judge(_ window: Window, _ what: String) {
            if let known = window.knownAfterJob, job > known { violations.append("\(account) sent at \(now) \(what)") }
        }
        justTold = []
        var isOver = false
        if let ban = bans[owner(account)], now < ban.end { judge(ban, "before its Retry-After") }
        if style == .moving || style == .both {
            arrivals = arrivals.filter { now < $0 + length } + [now]
            isOver = arrivals.count > allowance
            if isOver { violations.append("\(account) overran the moving window at \(now)") }
        }
        guard style != .none, style != .moving else { return ([:], isOver) }
        let fresh = Window(end: Instant(milliseconds: (now + length).epochSeconds * 1000))
        var window = windows[owner(account)] ?? fresh
        if now >= window.end { window = fresh }
        windows[owner(account)] = window
        window.used += 1
        if window.used > allowance { judge(window, "on a spent budget") }
        justTold = [window]
        let reset = style == .perApp ? ((window.end - now).milliseconds + 999) / 1000 : window.end.epochSeconds
        return (
            ["X-Left": String(max(0, allowance - window.used)), "X-Reset": String(reset)],
            isOver || window.used > allowance
        )
    }

    func ban(_ account: String, until end: Instant) {
        let ban = Window(end: end)
        bans[owner(account)] = ban
        justTold.append(ban)
    }

    func replyWasLost() { justTold = [] }

    /// The worker has finished with the last reply, and lived.
    func replyWasStored(lastJob: Int) {
        for window in justTold { window.knownAfterJob = window.knownAfterJob ?? lastJob }
        justTold = []
    }

    private func owner(_ account: String) -> String { style == .perApp || style == .moving ? "" : account }
}
