import SocialSyncSupport

/// Why an account sends nothing, and for how long.
///
/// Providers now and then refuse a good token, so a fixed one is tried again after a pause. Trying again would not
/// mend a dead grant, and with a wrong password it could lock the person out, so those refusals have no end.
struct Refusal: Equatable {
    private static let firstPause = Duration.hours(1)
    private static let longestPause = Duration.days(1)
    /// Version 1.0 stored only the reason. It ended in one of these just when a fixed credential had been refused.
    private static let oldEndings = [
        #"' in the account's "secrets"."#, ". The token was refused.", ". Check 'consumer_key' and 'consumer_secret'.",
        ". The auth command's headers were refused, and it prints the same again.",
    ]

    /// The changes that take a refusal out of the store.
    static let erased: [String: String?] = ["refusal": nil, "refused_at": nil, "refusal_pause": nil]

    let reason: String
    let at: Instant
    /// Nil if only a login or a changed secret ends it.
    let pause: Duration?

    /// The pause after one more refusal in a row.
    static func pause(following previous: Duration?) -> Duration {
        guard let previous else { return firstPause }
        return min(max(previous * 2, firstPause), longestPause)
    }

    /// A refusal dated in the future was stored under a clock that was ahead. How much of its pause has passed is
    /// unknown, and one early request costs less than waiting for that date.
    func holds(at now: Instant) -> Bool {
        guard let pause else { return true }
        return at <= now && now < at + pause
    }

    var stored: [String: String?] {
        ["refusal": reason, "refused_at": at.stored, "refusal_pause": pause.map { String($0.milliseconds) }]
    }
}

extension Refusal {
    /// `mayPass` tells whether the account's scheme ever tries again.
    init?(stored: [String: String], mayPass: Bool) {
        guard let reason = stored["refusal"] else { return nil }
        if let at = Instant(stored: stored["refused_at"]) {
            let milliseconds = stored["refusal_pause"].flatMap { Int($0) }
            self.init(reason: reason, at: at, pause: milliseconds.map { .milliseconds($0) })
        } else {
            let isPassing = mayPass && Self.oldEndings.contains(where: reason.hasSuffix)
            self.init(reason: reason, at: .distantPast, pause: isPassing ? .zero : nil)
        }
    }
}
