import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport

/// A provider with several accounts, OAuth 2 tokens that expire and rotate, and lists that change.
final class ProviderModel: SimulatedProvider {
    struct Traits {
        /// Its lists can play tricks, and no change is held back for being hard to notice.
        var isHostile = false
        /// Whether its descriptor has the keys that came after release 1.0.0.
        var usesLaterKeys = false
        /// In place of OAuth 2, each account has one token that never changes.
        var hasFixedToken = false
        var isBilled = false
    }

    private struct Grant {
        var serial = 0
        var expiry = Instant.distantPast
        /// The oldest refresh token that still works: an old one dies when its successor's access token is first used.
        var oldestValid = 0
    }

    let accounts: [String]
    let styles: [ListStyle]
    let limits: LimitModel
    let traits: Traits
    /// By path, such as `/ada/likes`.
    private(set) var lists: [String: ListModel] = [:]
    private var grants: [String: Grant] = [:]
    private var lastRank = 0
    private let clock: VirtualClock
    private let random: SeededRandomness
    /// The chance of each sort of fault, and of a change between two requests.
    var faultRate = 0.0

    init(
        accounts: [String], styles: [ListStyle], limits: LimitModel, traits: Traits = Traits(), clock: VirtualClock,
        random: SeededRandomness
    ) {
        self.accounts = accounts
        self.styles = styles
        self.limits = limits
        self.traits = traits
        self.clock = clock
        self.random = random
        for account in accounts {
            for style in styles where style.parent == nil { lists["/\(account)/\(style.name)"] = newList(style) }
        }
    }

    /// Draws its accounts, streams and limits. `adjust` may change each stream's style.
    convenience init(
        traits: Traits = Traits(), clock: VirtualClock, random: SeededRandomness,
        adjust: (ListStyle) -> ListStyle = { $0 }
    ) {
        let families = ListStyle.families(random: random)
        let chosen = random.number(in: 0...families.count - 1)
        let limits = LimitModel(random: random)
        // Fixed tokens name no app, so nothing could tell a client that two of them share an app's budget.
        let mayShare = !traits.hasFixedToken || limits.style != .perApp
        let accounts = random.chance(0.3) && mayShare ? ["ada", "bo"] : ["ada"]
        let styles = families.indices.filter { $0 == chosen || random.chance(0.25) }.flatMap { families[$0] }
        self.init(
            accounts: accounts, styles: styles.map(adjust), limits: limits, traits: traits, clock: clock, random: random
        )
    }

    var paths: [String] { lists.keys.sorted() }

    func respond(to request: Request, job: Int) throws -> Response {
        if random.chance(faultRate * 3) { changeSomething() }
        if random.chance(faultRate) { throw TransportError(.network, "the connection was refused") }
        let response = request.url.path == "/token" ? refresh(request) : read(request, job: job)
        guard !random.chance(faultRate) else {
            limits.replyWasLost()
            throw TransportError(.timedOut, "the reply was lost")
        }
        return response
    }

    private func newList(_ style: ListStyle) -> ListModel {
        ListModel(style, tricks: traits.isHostile ? ListTricks(style: style, clock: clock, random: random) : nil)
    }

    private func refresh(_ request: Request) -> Response {
        if random.chance(faultRate) { return Response(status: 503) }
        let parts = (request.form["refresh_token"] ?? "").split(separator: "-").map(String.init)
        guard parts.count == 3, let serial = Int(parts[2]), serial >= grants[parts[1], default: Grant()].oldestValid
        else {
            return Response(json: #"{"error":"invalid_grant"}"#, status: 400)
        }
        var grant = grants[parts[1], default: Grant()]
        grant.serial += 1
        grant.expiry = clock.now + .hours(2)
        grants[parts[1]] = grant
        let name = "\(parts[1])-\(grant.serial)"
        return Response(
            json: #"{"access_token":"access-\#(name)","refresh_token":"refresh-\#(name)","expires_in":7200}"#)
    }

    private func read(_ request: Request, job: Int) -> Response {
        let token = (request.headers["Authorization"] ?? "").split(separator: "-").map(String.init)
        guard token.count == 3 else { return Response(status: 401) }
        let account = token[1]
        let (headers, isOver) = limits.charge(account, job: job, now: clock.now)
        var response = isOver ? Response(status: 429) : answer(request, account: account, serial: Int(token[2]))
        for (name, value) in headers.fields { response.headers[name] = value }
        return response
    }

    private func answer(_ request: Request, account: String, serial: Int?) -> Response {
        if !traits.hasFixedToken {
            guard let grant = grants[account], grant.serial == serial, clock.now < grant.expiry else {
                return Response(status: 401)
            }
            grants[account]?.oldestValid = grant.serial
        }
        if random.chance(faultRate) {
            let seconds = random.pick([1, 20, 600, 3600])
            limits.ban(account, until: clock.now + .seconds(seconds))
            return Response(status: 429, headers: ["Retry-After": String(seconds)])
        }
        if random.chance(faultRate * 2) {
            let bodies = ["<html>Oops</html>", "", #"{"error":"busy"}"#, #"{"data":[{"id":1"#, #"{"data":"none"}"#]
            return random.chance(0.5)
                ? Response(status: random.pick([500, 503, 403, 404])) : Response(json: random.pick(bodies))
        }
        if request.url.path == "/me" { return profile(of: account) }
        guard request.url.path.hasPrefix("/\(account)/"), let list = lists[request.url.path] else {
            return Response(status: 404)
        }
        return list.respond(
            to: request, shortPage: list.style.kind != .keyedTimeline && random.chance(faultRate),
            pretendingToBeEmpty: list.style.kind == .collection && list.mayMislead && random.chance(faultRate))
    }

    private func profile(of account: String) -> Response {
        let counts = styles.filter(\.isCountedInProfile).map { style in
            let list = lists["/\(account)/\(style.name)"]
            list?.tricks?.countLastTold = list?.countInProfile
            return (style.name, JSONValue(list?.countInProfile))
        }
        return Response(json: JSONValue.object([("id", .string(account))] + counts).text)
    }
}

extension ProviderModel {
    /// Adds, edits, pins, reorders or deletes a record, or expires a list's cursors or an account's token.
    func changeSomething() {
        let path = random.pick(paths)
        guard let list = lists[path] else { return }
        let style = list.style
        guard let index = list.items.isEmpty ? nil : random.number(in: 0...list.items.count - 1) else {
            return add(to: path)
        }
        switch random.number(in: 0...11) {
        case 0: list.items[index].text += " edited"
        case 1, 2:
            let mayShift = traits.isHostile || (style.kind == .collection && list.mayMislead)
            if !style.hidesShifts || mayShift { delete(at: index, from: path) }
        case 3: list.cursorEpoch += 1
        case 4: grants[random.pick(accounts)]?.expiry = .distantPast
        case 5 where style.kind == .sinceTimeline && style.paging != .offset: list.pinned = list.items[index]
        case 5 where style.kind == .keyedTimeline && list.moves < style.pageSize - 1,
            5 where style.kind == .collection && list.mayMislead:
            // A whole page of records that have only moved up would look like the covered part of the timeline.
            list.moves += 1
            var item = list.items.remove(at: index)
            list.tricks?.ledger.noteMiss(of: [item], isShownByFigure: style.hasFigure)
            item.rank = nextRank()
            list.insert(item)
        case 6 where style.kind == .collection && !styles.contains { $0.parent == style.name }:
            guard var item = list.deleted.last, !list.items.contains(where: { $0.id == item.id }) else { return }
            item.rank = nextRank()
            list.insert(item)
        case 6 where style.hasOverlap, 7 where style.hasOverlap:
            guard let (item, followers) = list.late.take() else {
                list.late = (newItem(for: style), 0)
                return
            }
            let isInOverlap =
                style.marksAreTimes
                ? clock.now - item.time < .seconds(ListStyle.overlapSeconds) : followers <= ListStyle.overlapRecords
            guard isInOverlap else { return }
            list.insert(item)
            list.tricks?.noteLateArrival(of: item)
        default: add(random.pick([1, 1, 2, 7]), to: path)
        }
    }

    /// Gives each list a past, in which some records share a second.
    func fill(upTo most: Int) {
        for path in paths {
            for _ in 0..<random.number(in: 0...most) {
                clock.advance(by: .seconds(random.pick([0, 60, 4000])))
                add(to: path)
            }
        }
    }

    func add(_ count: Int, to path: String) {
        for _ in 0..<count { add(to: path) }
    }

    func add(to path: String) {
        guard let list = lists[path] else { return }
        let children = styles.filter { $0.parent == list.style.name }
        guard children.isEmpty || list.items.count < 4 else { return }
        let item = newItem(for: list.style)
        list.insert(item)
        list.late?.followers += 1
        for style in children {
            let childPath = childPath(style, of: item, in: path)
            lists[childPath] = newList(style)
            add(random.number(in: 0...5), to: childPath)
        }
    }

    func delete(at index: Int, from path: String) {
        guard let list = lists[path] else { return }
        let item = list.items.remove(at: index)
        list.deleted.append(item)
        list.tricks?.noteDeletion(above: list.items[index...])
        if list.pinned?.id == item.id { list.pinned = nil }
        for style in styles where style.parent == list.style.name { lists[childPath(style, of: item, in: path)] = nil }
    }

    private func childPath(_ style: ListStyle, of item: ListModel.Item, in path: String) -> String {
        "/\(path.split(separator: "/")[0])/\(style.name)/\(item.id)"
    }

    private func nextRank() -> Int {
        lastRank += 1
        return lastRank
    }

    /// Ids are past 2^53. Only in a timeline with `since` do they rise with time.
    func newItem(for style: ListStyle) -> ListModel.Item {
        let rank = nextRank()
        let id = (1 << 53) + (style.kind == .sinceTimeline ? rank : random.number(in: 1...1000) * 1_000_000 + rank)
        return ListModel.Item(
            id: id, rank: rank, time: Instant(milliseconds: clock.now.epochSeconds * 1000), text: "text \(rank)")
    }
}
