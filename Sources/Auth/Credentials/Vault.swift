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
    /// The change that makes this slot the latest.
    private let makingLatest: [String: String?]
    private let secretsDigest: String
    private let clock: any WallClock
    private let refusalMayPass: Bool
    /// Tells one login from the next.
    private let loginStamp = Mutex<String?>(nil)

    /// `otherSecrets` count like the config's: when one changes, a refusal is forgotten and the identity is checked again.
    init(_ context: SchemeContext, issuer: WebAddress? = nil, slot: Slot = .latest, otherSecrets: [String] = [])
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
        makingLatest = if case .derived = slot { [:] } else { [pointer: name] }
        let secrets = context.secrets.sorted { $0.key < $1.key }.flatMap { [$0.key, $0.value] }
        secretsDigest = shortDigest([binding, account.grant ?? ""] + secrets + otherSecrets)
        clock = context.environment.clock
        refusalMayPass = context.scheme.refusalMayPass
        loginStamp.withLock { [prefix] in $0 = stored[prefix + "login"] }
    }

    func values() throws(AuthError) -> [String: String] {
        let own = try Self.translatingErrors { try store.values(for: account) }.filter { $0.key.hasPrefix(prefix) }
        return Dictionary(uniqueKeysWithValues: own.map { (String($0.key.dropFirst(prefix.count)), $0.value) })
    }

    /// With `isAccepted`, the provider has accepted these credentials, so they become the latest.
    func update(_ changes: [String: String?], isAccepted: Bool = false) throws(AuthError) {
        var named = isAccepted ? makingLatest : [:]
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
    /// The last refusal of the present secrets, even if its pause is over.
    func refusal() throws(AuthError) -> Refusal? {
        let stored = try values()
        return stored["refused_secrets"] == secretsDigest ? Refusal(stored: stored, mayPass: refusalMayPass) : nil
    }

    func requireNoRefusal() throws(AuthError) {
        if let refusal = try refusal(), refusal.holds(at: clock.now) { throw .needsLogin(refusal.reason) }
    }

    /// Call it with the lock held. A refusal with no end is kept, and a login made meanwhile by another process is
    /// spared.
    func record(_ refusal: Refusal) throws(AuthError) {
        guard try values()["login"] == loginStamp.withLock({ $0 }) else { return }
        if let known = try self.refusal(), known.pause == nil { return }
        try update(refusal.stored.merging(["refused_secrets": secretsDigest]) { $1 })
    }

    /// Call it with the lock held. A refusal that has been recorded since this one stays.
    func erase(_ refusal: Refusal) throws(AuthError) {
        if try self.refusal() == refusal { try update(Refusal.erased.merging(["refused_secrets": nil]) { $1 }) }
    }

    func recordLogin(stamp: String) throws(AuthError) {
        let changes = ["login": stamp, "refused_secrets": nil, "confirmed_secrets": nil, "confirmed_person": nil]
        try update(Refusal.erased.merging(changes) { $1 }, isAccepted: true)
        loginStamp.withLock { $0 = stamp }
    }

    func owner() throws(AuthError) -> Owner {
        let stored = try values()
        guard stored["confirmed_secrets"] == secretsDigest else { return .unconfirmed }
        return stored["confirmed_person"].map(Owner.person) ?? .unnamed
    }

    func recordOwner(_ remoteID: String) throws(AuthError) {
        try update(["confirmed_secrets": secretsDigest, "confirmed_person": remoteID], isAccepted: true)
    }
}

/// Whose the present credentials are, by the provider's word.
enum Owner: Equatable {
    case unconfirmed
    /// Version 1.0 noted that they were the account's person's, but not who that was.
    case unnamed
    case person(remoteID: String)
}

func shortDigest(_ parts: [String]) -> String {
    Array(Digest.sha256.hash(parts.flatMap { "\($0.utf8.count):\($0)".bytes }).prefix(8)).hex
}
