import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// What is left of one rate limit, or how long the provider has said to stay away.
struct Budget {
    enum Admission: Equatable {
        case now
        /// A reply that is on its way will tell.
        case afterReply
        case at(Instant)
    }

    /// Requests that fall close together in a moving window share a slot, which keeps a large window small.
    struct Slot {
        var latest: Instant
        var count: Int
    }

    /// How long a reading holds where the provider tells no usable reset and the descriptor no window.
    static let defaultWindow = Duration.seconds(60)
    private static let slotsPerWindow = 60
    private static let timeToArrive = Duration.seconds(2)

    var remaining: Int?
    var resetAt: Instant?
    var note: String?
    private var slots: [Slot] = []
    private(set) var inFlight = 0
    /// Counts readings, to tell a reply that may have been overtaken.
    private(set) var readings = 0
    /// A good reply came without the headers, so there is nothing to learn by sending one request first.
    private var isUntold = false

    /// `window` is at most so many requests in any stretch of that length.
    func admission(isTold: Bool, window: (requests: Int, per: Duration)?, now: Instant) -> Admission {
        var admission = Admission.now
        if let remaining, let resetAt, now < resetAt {
            if remaining <= 0 { admission = .at(resetAt) } else if remaining <= inFlight { admission = .afterReply }
        } else if isTold, !isUntold, inFlight > 0 {
            admission = .afterReply
        }
        guard let window else { return admission }
        let current = slots.filter { now < $0.latest + window.per }
        var used = current.reduce(inFlight) { $0 + $1.count }
        for slot in current where used >= window.requests {
            used -= slot.count
            admission = admission.and(.at(min(slot.latest, now) + window.per))
        }
        return used >= window.requests ? admission.and(.afterReply) : admission
    }

    mutating func begin() { inFlight += 1 }

    /// `sent` counts redirects too, and is 0 for a request that never left. The window counts from the reply, since the
    /// provider cannot have counted any later.
    mutating func end(sent: Int, per: Duration?, now: Instant) {
        inFlight -= 1
        remaining = remaining.map { max(0, $0 - sent) }
        guard let per, sent > 0 else { return }
        slots.removeAll { $0.latest + per <= now }
        let width = max(1, per.milliseconds / Self.slotsPerWindow)
        if let last = slots.indices.last, slots[last].latest.milliseconds / width == now.milliseconds / width {
            slots[last] = Slot(latest: max(now, slots[last].latest), count: slots[last].count + sent)
        } else {
            slots.append(Slot(latest: now, count: sent))
        }
    }

    /// Takes in a reply's headers, and returns a warning if they are nonsense.
    mutating func read(_ response: Response, limit: RateLimit, readingsAtSend: Int, before: Int?, now: Instant)
        -> String?
    {
        guard let header = limit.remainingHeader else { return nil }
        guard let text = response.headers[header], let number = Double(decimal: text), abs(number) < 1e15 else {
            isUntold = isUntold || response.isSuccess
            return response.headers[header].map { "\(header) is '\($0.shortened(to: 40))', which is no number" }
        }
        let resetText = limit.resetHeader.flatMap { response.headers[$0] }
        let told = resetText.flatMap { Self.reset(from: $0, format: limit.resetFormat, response: response, now: now) }
        var (left, reset) = (max(0, Int(number)), told ?? now + (limit.per ?? Self.defaultWindow))
        if readings != readingsAtSend, let before, let resetAt, now < resetAt {
            // Replies overtake each other: the lowest count is the latest, and one from a past window says nothing.
            (left, reset) = (reset <= now ? before : min(left, before), max(reset, resetAt))
        }
        (remaining, resetAt, isUntold) = (left, left == 0 ? max(reset, now + .seconds(1)) : reset, false)
        readings += 1
        guard told == nil, let resetText, let name = limit.resetHeader else { return nil }
        return
            "\(name) is '\(resetText.shortened(to: 40))', which is no usable time; taking it as \((reset - now).brief)"
    }

    /// A number that is plainly in another unit than the declared one is read by its size.
    private static func reset(from text: String, format: RateLimit.ResetFormat, response: Response, now: Instant)
        -> Instant?
    {
        var instant = Instant(parsing: text)
        if let number = Double(decimal: text), number >= 0 {
            if number < 1e8 {
                let delay = Duration.milliseconds(Int((number * 1000).rounded(.up)))
                let isDelay = format == .delay || number > 0
                return isDelay && delay <= Response.longestCredibleWait ? now + delay : nil
            }
            instant = Instant(epochSeconds: number > 1e11 ? number / 1000 : number)
        }
        guard let instant else { return nil }
        // The reset is on the provider's clock. `Date` is only good to the second, so a small difference is noise.
        let skew = response.date.map { $0 - now }.flatMap { abs($0.milliseconds) > 2000 ? $0 : nil } ?? .zero
        let reset = instant - skew
        return (now - .days(1)...now + Response.longestCredibleWait).contains(reset) ? reset : nil
    }
}

extension Budget.Admission {
    /// The one that holds a request back longest.
    func and(_ other: Self) -> Self {
        switch (self, other) {
        case (.at(let a), .at(let b)): .at(max(a, b))
        case (.at, _), (_, .now): self
        default: other
        }
    }
}

extension Budget {
    init(json text: String?) {
        guard let node = text.flatMap({ try? JSONNode(parsing: $0.bytes) }) else { return }
        (remaining, resetAt, note) = (node["remaining"]?.int, node["reset_at"]?.instant, node["note"]?.string)
        slots = (node["sent"]?.elements ?? []).compactMap { pair in
            guard let latest = pair.elements.first?.instant, let count = pair.elements.last?.int else { return nil }
            return Slot(latest: latest, count: count)
        }
    }

    /// Drops what can only have been stored while the clock was far ahead.
    mutating func forget(beyond horizon: Instant) {
        if let resetAt, resetAt > horizon { (remaining, self.resetAt) = (nil, nil) }
        slots.removeAll { $0.latest > horizon }
    }

    /// As if every request in flight had been answered, which is what the next run must assume if this one is killed.
    func settled(per: Duration?, now: Instant) -> Budget {
        var budget = self
        if inFlight > 0 { budget.end(sent: inFlight, per: per, now: now + Self.timeToArrive) }
        budget.inFlight = 0
        return budget
    }

    /// What people are shown: the provider's word while it holds, else the local count.
    func summary(window: (requests: Int, per: Duration)?, now: Instant) -> (remaining: Int?, resetAt: Instant?) {
        guard let window, resetAt.map({ $0 <= now }) ?? true else { return (remaining, resetAt) }
        let current = slots.filter { now < $0.latest + window.per }
        return (max(0, current.reduce(window.requests) { $0 - $1.count }), current.first.map { $0.latest + window.per })
    }

    var json: String {
        let object: JSONValue = [
            "remaining": JSONValue(remaining), "reset_at": JSONValue(resetAt?.milliseconds), "note": JSONValue(note),
            "sent": .array(slots.map { [JSONValue($0.latest.milliseconds), JSONValue($0.count)] }),
        ]
        return object.droppingNulls.text
    }
}
