import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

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

/// One account's auth for one run: its scheme, whether it has been refused, and the secrets to keep out of sight.
package final class AccountAuth: Sendable {
    private let mechanism: any Mechanism
    private let redactor: Redactor
    private let refusal = Mutex<String?>(nil)
    private let isConfirmed: Atomic<Bool>

    /// A digest of the app's public key. Accounts with the same one share the app's budgets.
    package let appKey: String

    /// Looks up the secrets and sends nothing.
    package convenience init(account: Account, environment: AuthEnvironment) throws(AuthError) {
        let context = try SchemeContext(account: account, environment: environment)
        try self.init(mechanism: context.redactor.guarding(context.mechanism), redactor: context.redactor)
    }

    init(mechanism: any Mechanism, redactor: Redactor) throws(AuthError) {
        try mechanism.vault.requireNoRefusal()
        try mechanism.requireCredentials()
        self.mechanism = mechanism
        self.redactor = redactor
        isConfirmed = Atomic(try mechanism.vault.isIdentityConfirmed())
        appKey = shortDigest([mechanism.appIdentifier])
    }

    package func authorize(_ request: Request) throws(AuthError) -> Request {
        if let reason = refusal.withLock({ $0 }) { throw .needsLogin(reason) }
        return try redactor.guarding { try mechanism.authorize(request) }
    }

    package func recover(from refusal: Response, to rejected: Request) throws(AuthError) -> Recovery {
        if let reason = self.refusal.withLock({ $0 }) { throw .needsLogin(reason) }
        if let challenge = refusal.challenges.first(where: { $0.parameters["error"] == "insufficient_scope" }) {
            let scope = challenge.parameters["scope"].map { "the scope '\(redactor.quotable($0))'" } ?? "a scope"
            return .fail("The token lacks \(scope). Grant it, or add it to the descriptor's 'scopes' and log in again.")
        }
        switch try redactor.guarding({ try mechanism.recover(from: refusal, to: rejected) }) {
        case .retry: return .retry
        case .needsLogin(let reason): return .needsLogin(redact(reason))
        case .fail(let reason): return .fail(redact(reason))
        }
    }

    /// Stops this account, in later runs too, until it logs in or a secret changes.
    package func requireLogin(because reason: String) {
        let reason = redact(reason)
        refusal.withLock { $0 = $0 ?? reason }
        // If this cannot be saved, the next run is refused once more and tries again.
        try? mechanism.vault.locked { () throws(AuthError) in try mechanism.vault.recordRefusal(reason) }
    }

    /// False after a login or a changed secret, when the credentials may be another person's.
    package var isIdentityConfirmed: Bool { isConfirmed.load(ordering: .relaxed) }

    package func confirmIdentity() {
        guard !isConfirmed.exchange(true, ordering: .relaxed) else { return }
        // If this cannot be saved, the next run checks again.
        try? mechanism.vault.confirmIdentity()
    }

    /// Hides every secret and token seen so far, in text for a log or an error.
    package func redact(_ text: String) -> String { redactor.redact(text) }

    /// Hides the secrets that a reply echoes, before it is stored.
    package func scrub(_ body: [UInt8]) -> [UInt8] { redactor.scrub(body) }
}
