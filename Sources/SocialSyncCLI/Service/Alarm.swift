import SocialSyncSupport

/// Decides, at each look at the clock, whether a sleep is over.
struct Alarm {
    private var lastLook: Instant
    private var stamps: [Int?]?
    private var time = Instant.distantFuture

    init(now: Instant) { lastLook = now }

    /// Nil once it is time, or if the clock has been set back, which may leave `time` far too late.
    mutating func timeLeft(at now: Instant, stamps: [Int?], wakeTime: () throws -> Instant?) rethrows -> Duration? {
        if stamps != self.stamps {
            time = try wakeTime() ?? .distantFuture
            self.stamps = stamps
        }
        defer { lastLook = now }
        return now < lastLook || now >= time ? nil : time - now
    }
}
