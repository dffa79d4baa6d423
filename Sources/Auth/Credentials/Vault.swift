import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// The part of the credential store that belongs to an account's present settings.
///
/// Names start with a digest of the provider, scheme and servers, and then of the slot. After a change in the config
/// old tokens are out of reach, so they go to no other server, yet they are back once the change is undone.
final class Vault: Sendable {
    /// Whose tokens these are.
    enum Slot {
        /// Those of the last login, or of a token that has since been taken out of the config.
        case latest
        /// Those that descend from this token in the config.
        case seeded(String)
        /// Those that these secrets get with no person's help.
        case derived([String])
    }

    /// Outlives a logout, so that a spent token in the config is not taken up again.
    static let seedName = "seed"

    private let store: any CredentialStore
    private let account: String
    private let prefix: String
    /// What makes this slot the latest.
    private let claim: [String: String?]
    private let secretsDigest: String
    /// Tells one login from the next.
    private let loginStamp = Mutex<String?>(nil)

    /// `evidence` counts as a secret: when it changes, a refusal is forgotten and the identity is checked again.
    init(_ context: SchemeContext, issuer: WebAddress? = nil, slot: Slot = .latest, evidence: [String] = [])
        throws(AuthError)
    {
        let account = context.account
        let binding = shortDigest([
            account.descriptor.id, account.scheme?.type ?? "", account.scheme?.name ?? "", account.baseURL.origin,
            account.declaredOrigin, issuer?.origin ?? "",
        ])
        let store = context.environment.credentials
        let pointer = "\(binding)/latest"
        let stored = try Self.translatingErrors { try store.values(for: account.name) }
        let name =
            switch slot {
            case .latest: stored[pointer] ?? "login"
            case .seeded(let token): shortDigest([token])
            case .derived(let secrets): shortDigest(secrets)
            }
        self.store = store
        self.account = account.name
        prefix = "\(binding)/\(name)/"
        claim = if case .derived = slot { [:] } else { [pointer: name] }
        let secrets = context.secrets.sorted { $0.key < $1.key }.flatMap { [$0.key, $0.value] }
        secretsDigest = shortDigest([binding, account.grant ?? ""] + secrets + evidence)
        loginStamp.withLock { [prefix] in $0 = stored[prefix + "login"] }
    }

    func values() throws(AuthError) -> [String: String] {
        let own = try Self.translatingErrors { try store.values(for: account) }.filter { $0.key.hasPrefix(prefix) }
        return Dictionary(uniqueKeysWithValues: own.map { (String($0.key.dropFirst(prefix.count)), $0.value) })
    }

    /// With `isProven`, the provider has accepted these credentials, so they become the latest.
    func update(_ changes: [String: String?], isProven: Bool = false) throws(AuthError) {
        var named = isProven ? claim : [:]
        for (name, value) in changes { named.updateValue(value, forKey: prefix + name) }
        try Self.translatingErrors { try store.update(named, for: account) }
    }

    func locked<T>(_ body: () throws(AuthError) -> T) throws(AuthError) -> T {
        try Self.translatingErrors { try store.withLock(for: account) { try body() } }
    }

    /// A store that is busy or full may be neither on the next try.
    static func translatingErrors<T>(_ body: () throws -> T) throws(AuthError) -> T {
        do { return try body() } catch { throw error as? AuthError ?? .unavailable("\(error)", retryAfter: nil) }
    }
}

extension Vault {
    func requireNoRefusal() throws(AuthError) {
        let stored = try values()
        if let reason = stored["refusal"], stored["refused_secrets"] == secretsDigest { throw .needsLogin(reason) }
    }

    /// Call it with the lock held. The first cause is kept, and a login made meanwhile by another process is spared.
    func recordRefusal(_ reason: String) throws(AuthError) {
        let stored = try values()
        guard stored["login"] == loginStamp.withLock({ $0 }), stored["refused_secrets"] != secretsDigest else { return }
        try update(["refusal": reason, "refused_secrets": secretsDigest])
    }

    func recordLogin(stamp: String) throws(AuthError) {
        try update(["login": stamp, "refusal": nil, "refused_secrets": nil, "confirmed_secrets": nil], isProven: true)
        loginStamp.withLock { $0 = stamp }
    }

    func isIdentityConfirmed() throws(AuthError) -> Bool { try values()["confirmed_secrets"] == secretsDigest }

    func confirmIdentity() throws(AuthError) { try update(["confirmed_secrets": secretsDigest], isProven: true) }
}

func shortDigest(_ parts: [String]) -> String {
    Array(Digest.sha256.hash(parts.flatMap { "\($0.utf8.count):\($0)".bytes }).prefix(8)).hex
}
