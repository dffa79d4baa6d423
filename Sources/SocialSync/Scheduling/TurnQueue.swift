import SocialSyncStore
import SocialSyncSupport

/// Whose turn it is. Every stream that is neither in flight nor finished stands here, ready or in a line for something.
///
/// A run may have thousands of streams, so no event looks at them all. Each kind of wait has a line of its own, and what
/// ends the wait moves up only the first in that line.
struct TurnQueue {
    /// What a stream can stand in line for.
    enum Wait: Hashable {
        /// The opening of this account, the reply to its probe, or the end of one of its streams.
        case account(String)
        case limit(BudgetKey)
        /// The end of this stream's own back-off.
        case backoff(stream: String)
    }

    struct Turn {
        let stream: StreamSync
        /// Its place in every line: the least recently served has the lowest.
        fileprivate let ticket: Int
        /// The line that it has just been let out of.
        fileprivate var line: Wait?
    }

    private final class Host {
        var ready = Heap<Int, Turn>()
        var inFlight = 0
    }

    private var hosts: [String: Host] = [:]
    /// Those with a stream that is ready, least recently served first.
    private var readyHosts: [Host] = []
    private var lines: [Wait: Heap<Int, Turn>] = [:]
    private var alarms = Heap<Instant, Wait>()
    private var alarmTimes: [Wait: Instant] = [:]
    private var lastTicket = 0

    var hasReadyStreams: Bool { !readyHosts.isEmpty }

    /// When the soonest timed wait ends.
    var nextAlarm: Instant? { alarms.least?.priority }

    /// Puts a stream behind all others.
    mutating func append(_ stream: StreamSync) {
        lastTicket += 1
        makeReady(Turn(stream: stream, ticket: lastTicket))
    }

    /// The next stream of the host with the fewest requests in flight, so that one which stalls cannot take every slot.
    /// Pass the turn to `end` or `makeWait` afterwards.
    mutating func next(now: Instant) -> Turn? {
        ringAlarms(now: now)
        var best: Int?
        for (index, host) in readyHosts.enumerated() {
            guard let first = host.ready.least?.member.stream else { continue }
            guard host.inFlight < first.account.settings.descriptor.concurrency else { continue }
            if host.inFlight < best.map({ readyHosts[$0].inFlight }) ?? .max { best = index }
            if host.inFlight == 0 { break }
        }
        guard let best else { return nil }
        let host = readyHosts.remove(at: best)
        let turn = host.ready.take()
        if !host.ready.isEmpty { readyHosts.append(host) }
        return turn
    }

    /// The stream has used its turn. With `keepsPlace` it has more to do, and stays as far ahead as it was.
    mutating func end(_ turn: Turn, keepsPlace: Bool) {
        if keepsPlace { makeReady(Turn(stream: turn.stream, ticket: turn.ticket)) }
        // Whatever let this one out of its line may have room for the next too.
        if let line = turn.line { release(line) }
    }

    /// The stream stands in line until `release`, or until `time` if that comes first.
    mutating func makeWait(_ turn: Turn, for wait: Wait, until time: Instant? = nil) {
        lines[wait, default: Heap()].add(Turn(stream: turn.stream, ticket: turn.ticket), priority: turn.ticket)
        if let line = turn.line, line != wait { release(line) }
        guard let time, time < alarmTimes[wait] ?? .distantFuture else { return }
        alarmTimes[wait] = time
        alarms.add(wait, priority: time)
    }

    /// Lets the first in that line try again.
    mutating func release(_ wait: Wait) {
        guard var turn = lines[wait]?.take() else { return }
        turn.line = wait
        makeReady(turn)
    }

    /// For a line whose members each wait for something else.
    mutating func releaseAll(_ wait: Wait) {
        var line = lines.removeValue(forKey: wait)
        while let turn = line?.take() { makeReady(turn) }
    }

    mutating func requestStarted(for stream: StreamSync) { host(of: stream).inFlight += 1 }

    mutating func requestEnded(for stream: StreamSync) { host(of: stream).inFlight -= 1 }

    private mutating func makeReady(_ turn: Turn) {
        let host = host(of: turn.stream)
        if host.ready.isEmpty { readyHosts.append(host) }
        host.ready.add(turn, priority: turn.ticket)
    }

    private mutating func host(of stream: StreamSync) -> Host {
        let origin = stream.account.settings.baseURL.origin
        let host = hosts[origin] ?? Host()
        hosts[origin] = host
        return host
    }

    /// Also drops the alarms that nobody waits for any more, which would keep the run from ending.
    private mutating func ringAlarms(now: Instant) {
        while let (time, wait) = alarms.least, time <= now || !isAwaited(wait) {
            _ = alarms.take()
            guard alarmTimes[wait] == time else { continue }
            alarmTimes[wait] = nil
            release(wait)
        }
    }

    /// A stream can be finished while it stands in line, when its whole account ends.
    private func isAwaited(_ wait: Wait) -> Bool {
        guard let first = lines[wait]?.least else { return false }
        return first.member.stream.ending == nil
    }
}
