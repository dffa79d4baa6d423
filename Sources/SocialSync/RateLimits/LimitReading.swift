import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// What one reply's headers say of a rate limit.
struct LimitReading {
    var remaining: Int
    /// On our clock.
    var resetAt: Instant
    /// Set if the reset was nonsense, and `resetAt` is a guess.
    private(set) var warning: String?

    /// Nil if the reply has no usable count.
    init?(_ response: Response, limit: RateLimit, now: Instant) {
        guard let header = limit.remainingHeader, let text = response.headers[header],
            let number = Double(decimal: text), abs(number) < 1e15
        else { return nil }
        remaining = max(0, Int(number))
        let guess = limit.per ?? Budget.defaultWindow
        resetAt = now + guess
        guard let header = limit.resetHeader, let text = response.headers[header] else { return }
        if let time = Self.reset(from: text, format: limit.resetFormat, response: response, now: now) {
            resetAt = time
        } else {
            warning = "\(header) is '\(text.shortened(to: 40))', which is no usable time; taking it as \(guess.brief)"
        }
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
        let skew = (response.date ?? now) - now
        let reset = abs(skew.milliseconds) > 2000 ? instant - skew : instant
        return (now - .days(1)...now + Response.longestCredibleWait).contains(reset) ? reset : nil
    }
}
