import Foundation
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport

/// The modelled provider and the way to it, with acts that begin and end between runs.
final class HostileProvider: SimulatedProvider {
    let model: ProviderModel
    var log: ((String) -> Void)?
    /// While a post is dated ahead, whether others are made as its page is on the way.
    var postsDuringReplies = true
    /// While it is set, the answer to every request for a list.
    var setback: Response?
    /// Whether every request for a list hangs for a while, and gets no reply.
    var stalls = false
    private(set) var episodes: [Episode] = []
    private(set) var hasClockJumped = false
    /// In this run, by path.
    private(set) var requests: [String: Int] = [:]
    /// A path that was asked for more often in one run than any walk needs.
    private(set) var floodedPath: String?
    private let clock: MachineClock
    private let random: SeededRandomness
    private var hasLostAReply = false
    private var requestsWhileOnline = 0

    init(model: ProviderModel, clock: MachineClock, random: SeededRandomness) {
        self.model = model
        self.clock = clock
        self.random = random
    }

    var limits: LimitModel { model.limits }

    // MARK: Answering

    func respond(to request: Request, job: Int) throws -> Response {
        let path = request.url.path
        requests[path, default: 0] += 1
        if requests[path, default: 0] > mostRequests(for: path) { floodedPath = path }
        // Cutting the line is what ends a run that would never end by itself.
        guard floodedPath == nil else { throw TransportError(.network, "too many requests") }
        if episode(of: .brieflyOnline) != nil {
            requestsWhileOnline -= 1
            guard requestsWhileOnline >= 0 else { throw TransportError(.network, "the network is unreachable") }
        }
        if stalls, model.lists[path] != nil {
            clock.truth.advance(by: .seconds(5))
            throw TransportError(.timedOut, "the server does not answer")
        }
        do {
            var response = try refusal(of: request) ?? model.respond(to: request, job: job)
            response.headers["Date"] = Self.httpDate(clock.truth.now)
            postWhileReplying(to: path)
            return response
        } catch {
            hasLostAReply = true
            throw error
        }
    }

    /// Room to walk the list many times over, with retries. An endless list takes 50 empty pages to tell, each time.
    private func mostRequests(for path: String) -> Int {
        guard let list = model.lists[path] else { return 60 }
        let records = list.items.count + list.deleted.count
        return 40 + 6 * records + (list.tricks?.isPlaying(.endless) == true ? 160 : 0)
    }

    private func refusal(of request: Request) -> Response? {
        if let setback, model.lists[request.url.path] != nil { return setback }
        if let episode = episode(of: .blockPage) {
            return Response(
                status: episode.form(of: [403, 401, 403, 503, 200]), headers: ["Content-Type": "text/html"],
                body: Array("<!DOCTYPE html><html><title>Just a moment</title></html>".utf8))
        }
        guard request.url.path != "/token", let episode = episode(of: .strayRefusal) ?? episode(of: .refusal) else {
            return nil
        }
        if episode.act == .strayRefusal { end(episode) }
        return Response(json: #"{"message":"Bad credentials"}"#, status: 401)
    }

    private func postWhileReplying(to path: String) {
        guard postsDuringReplies, model.lists[path]?.tricks?.isPlaying(.futureRecord) == true, random.chance(0.2) else {
            return
        }
        model.add(to: path)
        clock.truth.advance(by: .seconds(2))
    }

    private static func httpDate(_ time: Instant) -> String {
        var seconds = time_t(time.epochSeconds)
        var parts = tm()
        gmtime_r(&seconds, &parts)
        var text = [UInt8](repeating: 0, count: 40)
        let length = strftime(&text, text.count, "%a, %d %b %Y %H:%M:%S GMT", &parts)
        return String(decoding: text.prefix(length), as: UTF8.self)
    }

    // MARK: Runs and episodes

    func startRun(lastWasKilled: Bool) {
        for path in model.paths {
            guard let list = model.lists[path], let tricks = list.tricks else { continue }
            tricks.ledger.startRun(lastRunStoredAll: !lastWasKilled && !hasLostAReply)
            if tricks.isPlaying(.deadCursor) { list.cursorEpoch += 1 }
            tricks.epochAtStartOfRun = list.cursorEpoch
        }
        requests = [:]
        hasLostAReply = false
        requestsWhileOnline = episode(of: .brieflyOnline)?.length ?? 0
    }

    /// Ends the episodes whose runs are up.
    func countRun() {
        for episode in episodes {
            episode.runsLeft? -= 1
            if episode.runsLeft == 0 { end(episode) }
        }
    }

    /// `adjust` may replace what was drawn for the episode. One of the same act that is under way ends first.
    @discardableResult
    func begin(_ act: Act, on path: String? = nil, adjust: (Episode) -> Void = { _ in }) -> Episode {
        for earlier in episodes where earlier.act == act && earlier.path == path { end(earlier) }
        let episode = Episode(act, path: path, random: random)
        if let path, let list = model.lists[path] {
            prepare(episode, on: list, at: path)
            list.tricks?.episodes[act] = episode
        } else if act == .brieflyOnline {
            episode.length = random.number(in: 0...3)
        } else if act == .clockJump {
            setClock(aheadBy: episode.form(of: [.hours(3), .days(20), .days(400)]) * random.pick([1, -1]))
        }
        adjust(episode)
        episodes.append(episode)
        log?("begins: \(episode)")
        return episode
    }

    func end(_ episode: Episode) {
        log?("ends: \(episode)")
        episodes.removeAll { $0 === episode }
        if episode.act == .clockJump { setClock(aheadBy: .zero) }
        guard let path = episode.path, let list = model.lists[path] else { return }
        list.tricks?.episodes[episode.act] = nil
        switch episode.act {
        case .futureRecord, .outsizedID, .missingIDs:
            while let index = list.items.firstIndex(where: episode.isAbout) { model.delete(at: index, from: path) }
        case .backdated:
            episode.items.forEach(list.insert)
            list.tricks?.ledger.excuseLoss(of: episode.items, as: .listedLate)
        default: break
        }
    }

    func setClock(aheadBy error: Duration) {
        log?("the machine's clock jumps to \(error) ahead")
        clock.error.value = error
        hasClockJumped = true
    }

    /// Every wait that was set by a wrong clock is long over.
    func forgetClockJumps() { hasClockJumped = false }

    private func episode(of act: Act) -> Episode? { episodes.first { $0.act == act } }

    private func prepare(_ episode: Episode, on list: ListModel, at path: String) {
        let style = list.style
        func post(isOnTop: Bool = false, _ change: (inout ListModel.Item) -> Void) {
            var item = model.newItem(for: style)
            change(&item)
            if isOnTop { item.rank += ListModel.rankOnTop }
            list.insert(item)
            list.late?.followers += 1
            episode.items.append(item)
        }
        switch episode.act {
        case .futureRecord:
            // A list in the order of time has it on top, and one in the order of ids has it in its place.
            let isInOrderOfIDs = style.pagesByID || (style.kind == .sinceTimeline && !style.marksAreTimes)
            post(isOnTop: !isInOrderOfIDs) { $0.time = $0.time + .days(500) }
        case .outsizedID:
            post(isOnTop: style.pagesByID || random.chance(0.5)) { $0.id += episode.form(of: [1 << 62, 1 << 49]) }
            list.tricks?.hasHadOutsizedID = true
        case .missingIDs:
            for _ in 0..<random.number(in: 1...2 * style.pageSize) { post { list.tricks?.husks.insert($0.id) } }
            model.add(random.number(in: 0...3), to: path)
        case .backdated: episode.items = [model.newItem(for: style)]
        case .cap: episode.length = random.number(in: 1...max(1, list.items.count))
        case .pinned, .emptyPage, .earlyEnd, .failingPage, .blankRecord, .placeholder:
            let count = episode.act == .blankRecord || episode.act == .placeholder ? 3 : 1
            if !list.items.isEmpty { episode.items = (0..<count).map { _ in random.pick(list.items) } }
        default: break
        }
    }
}
