import SocialSyncJSON
import SocialSyncSupport

/// What a login or a refresh gave.
struct Tokens: Equatable, Sendable {
    private static let longestMargin = Duration.seconds(60)

    /// Nil while the config has given only a refresh token.
    var access: String?
    var refresh: String?
    /// OAuth 1's token secret.
    var secret: String?
    var expiresAt: Instant?
    var renewAt: Instant?

    init(access: String?, refresh: String? = nil, secret: String? = nil) {
        self.access = access
        self.refresh = refresh
        self.secret = secret
    }

    /// `lifetime` is in seconds. Without a credible one, a JWT's own claims count, or else a refusal will tell.
    init(access: String, refresh: String?, lifetime: String?, now: Instant) {
        self.init(access: access, refresh: refresh)
        let seconds = lifetime.flatMap { Double(decimal: $0.trimmed) } ?? Self.claimedLifetime(of: access, now: now)
        guard let seconds, (1...1e9).contains(seconds) else { return }
        let duration = Duration.milliseconds(Int(seconds * 1000))
        expiresAt = now + duration
        // A fixed margin would make a short-lived token due from the start.
        renewAt = now + duration - min(duration / 5, Self.longestMargin)
    }

    init(stored: [String: String]) {
        self.init(access: stored["access_token"], refresh: stored["refresh_token"], secret: stored["token_secret"])
        expiresAt = stored["expires_at"].flatMap { Int($0) }.map(Instant.init(milliseconds:))
        renewAt = stored["renew_at"].flatMap { Int($0) }.map(Instant.init(milliseconds:))
    }

    var stored: [String: String?] {
        [
            "access_token": access, "refresh_token": refresh, "token_secret": secret,
            "expires_at": expiresAt.map { String($0.milliseconds) },
            "renew_at": renewAt.map { String($0.milliseconds) },
        ]
    }

    var isEmpty: Bool { access == nil && refresh == nil }

    /// What a descriptor's templates call them.
    var names: [String: String] { ["access_token": access, "refresh_token": refresh].compactMapValues(\.self) }

    func isDue(at now: Instant) -> Bool { access == nil || renewAt.map { $0 <= now } == true }

    /// Counted from `iat` where there is one, so that a wrong local clock does no harm.
    private static func claimedLifetime(of token: String, now: Instant) -> Double? {
        let parts = token.split(separator: ".")
        guard parts.count == 3, let claims = [UInt8](base64: parts[1]).flatMap({ try? JSONNode(parsing: $0) }),
            let expiry = claims["exp"]?.int
        else { return nil }
        return Double(expiry) - Double(claims["iat"]?.int ?? now.epochSeconds)
    }
}
