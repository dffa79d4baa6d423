import SocialSyncHTTP
import SocialSyncSupport

/// Everything that auth reaches outside itself.
package struct AuthEnvironment: Sendable {
    let transport: any Transport
    let clock: any WallClock
    let randomness: any Randomness
    var credentials: any CredentialStore
    let timeout: Duration
    private let longestCommand: Duration
    private let deadline: Instant

    package init(
        transport: any Transport, clock: any WallClock, randomness: any Randomness, credentials: any CredentialStore,
        timeout: Duration, secretTimeout: Duration, deadline: Instant = .distantFuture
    ) {
        self.transport = transport
        self.clock = clock
        self.randomness = randomness
        self.credentials = credentials
        self.timeout = timeout
        longestCommand = secretTimeout
        self.deadline = deadline
    }

    /// How long a command that starts now may take.
    var secretTimeout: Duration { max(.zero, min(longestCommand, deadline - clock.now)) }
}
