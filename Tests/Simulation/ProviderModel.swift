import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport

/// A provider with several accounts, OAuth 2 tokens that expire and rotate, and lists that change.
final class ProviderModel {
    private struct Grant {
        var serial = 0
        var expiry = Instant.distantPast
        /// The oldest refresh token that still works: an old one dies when its successor's access token is first used.
        var oldestValid = 0
    }

    let accounts: [String]
    let styles: [ListStyle]
    let limits: LimitModel
    /// By path, such as `/ada/likes`.
    private(set) var lists: [String: ListModel] = [:]
    private var grants: [String: Grant] = [:]
    private var lastRank = 0
    private let clock: VirtualClock
    private let random: SeededRandomness
    /// The chance of each sort of fault, and of a change between two requests.
    var faultRate = 0.0

    init(accounts: [String], styles: [ListStyle], limits: LimitModel, clock: VirtualClock, random: SeededRandomness) {
        (self.accounts, self.styles, self.limits, self.clock, self.random) = (accounts, styles, limits, clock, random)
        for account in accounts {
            for style in styles where style.parent == nil { lists["/\(account)/\(style.name)"] = ListModel(style) }
        }
    }

    var paths: [String] { lists.keys.sorted() }

    func install(in folder: ScratchFolder, backfill: Int? = nil) throws {
        let me: JSONValue = ["type": "identity", "path": "/me", "shape": "user"]
        let descriptor: JSONValue = [
            "format": 1, "id": "model", "base_url": "http://127.0.0.1", "rate_limits": limits.descriptor,
            "auth": [
                ["type": "oauth2", "authorize_url": "http://127.0.0.1/ask", "token_url": "http://127.0.0.1/token"]
            ],
            "shapes": [
                "user": ["kind": "person", "id": "$.id"],
                "note": ["kind": "post", "id": "$.id", "text": "$.text", "created_at": "$.at"],
                "thing": ["kind": "item", "type": "thing", "id": "$.id", "title": "$.text"],
            ], "streams": .object([("me", me)] + styles.map { ($0.name, $0.descriptor) }),
        ]
        let entries = accounts.map { name -> (String, JSONValue) in
            let secrets: JSONValue = [
                "client_id": "app", "client_secret": "app-secret", "refresh_token": "refresh-\(name)-0",
            ]
            return (name, ["provider": "model", "secrets": secrets, "backfill": JSONValue(backfill)])
        }
        let config: JSONValue = ["http": ["retries": 2], "accounts": .object(entries)]
        try folder.write(descriptor.text, to: "providers/model.json")
        try folder.write(config.text, to: "config.json")
    }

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

    private func refresh(_ request: Request) -> Response {
        if random.chance(faultRate) { return Response(status: 503) }
        let parts = (request.form["refresh_token"] ?? "").split(separator: "-").map(String.init)
        guard parts.count == 3, let serial = Int(parts[2]), serial >= grants[parts[1], default: Grant()].oldestValid
        else {
            return Response(json: #"{"error":"invalid_grant"}"#, status: 400)
        }
        var grant = grants[parts[1], default: Grant()]
        (grant.serial, grant.expiry) = (grant.serial + 1, clock.now + .hours(2))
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
        guard let grant = grants[account], grant.serial == serial, clock.now < grant.expiry else {
            return Response(status: 401)
        }
        grants[account]?.oldestValid = grant.serial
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
        if request.url.path == "/me" { return Response(json: #"{"id":"\#(account)"}"#) }
        guard request.url.path.hasPrefix("/\(account)/"), let list = lists[request.url.path] else {
            return Response(status: 404)
        }
        return list.respond(
            to: request, shortPage: list.style.kind != .keyedTimeline && random.chance(faultRate),
            pretendingToBeEmpty: list.style.kind == .collection && list.mayMislead && random.chance(faultRate))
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
            if !style.hidesShifts || (style.kind == .collection && list.mayMislead) { delete(at: index, from: path) }
        case 3: list.cursorEpoch += 1
        case 4: grants[random.pick(accounts)]?.expiry = .distantPast
        case 5 where style.kind == .sinceTimeline && style.paging != .offset: list.pinned = list.items[index]
        case 5 where style.kind == .keyedTimeline && list.moves < style.pageSize - 1,
            5 where style.kind == .collection && list.mayMislead:
            // A whole page of records that have only moved up would look like the covered part of the timeline.
            list.moves += 1
            var item = list.items.remove(at: index)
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
            if isInOverlap { list.insert(item) }
        default: for _ in 0..<random.pick([1, 1, 2, 7]) { add(to: path) }
        }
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
            lists[childPath] = ListModel(style)
            for _ in 0..<random.number(in: 0...5) { add(to: childPath) }
        }
    }

    func delete(at index: Int, from path: String) {
        guard let list = lists[path] else { return }
        let item = list.items.remove(at: index)
        list.deleted.append(item)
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
    private func newItem(for style: ListStyle) -> ListModel.Item {
        let rank = nextRank()
        let id = (1 << 53) + (style.kind == .sinceTimeline ? rank : random.number(in: 1...1000) * 1_000_000 + rank)
        return ListModel.Item(
            id: id, rank: rank, time: Instant(milliseconds: clock.now.epochSeconds * 1000), text: "text \(rank)")
    }
}
