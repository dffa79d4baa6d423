import SocialSyncDescriptors
import SocialSyncHTTP

/// One member of a descriptor's `auth`, as read. It holds nothing of any account.
protocol Scheme: AuthSettings {
    func needs(grant: String?) -> AuthNeeds

    /// The secrets that a sync with this grant uses. No other is looked up.
    func secretsUsed(grant: String?) -> [String]

    /// Whether credentials that the provider refuses, and that cannot be renewed, are tried again after a pause.
    var refusalMayPass: Bool { get }

    /// Sends nothing.
    func mechanism(in context: SchemeContext) throws(AuthError) -> any Mechanism
}

extension Scheme {
    var grants: [String] { [] }
    var refusalMayPass: Bool { true }

    func needs(grant: String?) -> AuthNeeds { AuthNeeds(required: secretNames) }

    func secretsUsed(grant: String?) -> [String] { secretNames }
}

/// A scheme at work for one account.
protocol Mechanism: Authenticator {
    var vault: Vault { get }

    /// What tells this app from another at the provider.
    var appIdentifier: String { get }

    /// Throws if nothing can be sent until a person logs in.
    func requireCredentials() throws(AuthError)

    /// Those of `scopes` that the last login did not ask for. None where that is not known.
    func unaskedScopes(among scopes: [String]) -> [String]

    /// Gets new credentials and stores them.
    func logIn(_ dialogue: LoginDialogue) throws(AuthError)

    /// Asks the provider to end the stored credentials. False if there are none, or it has no such request.
    func revoke() throws(AuthError) -> Bool
}

extension Mechanism {
    func requireCredentials() {}

    func unaskedScopes(among scopes: [String]) -> [String] { [] }

    func logIn(_ dialogue: LoginDialogue) {}

    func revoke() -> Bool { false }
}

extension Section {
    /// The `grants` key; `fallback` if it is left out or empty.
    func grants<Grant: RawRepresentable<String> & CaseIterable>(or fallback: Grant) -> [Grant] {
        let listed: [Grant] = (self["grants"]?.list() ?? []).compactMap { $0.choice() }
        return listed.isEmpty ? [fallback] : listed
    }

    func field(_ key: String, isRequired: Bool) -> Field? { isRequired ? required(key) : self[key] }
}

extension ValueReader {
    /// The `x` of each `{secrets.x}` read so far, with what is no password first, as a person expects to be asked.
    var secretNames: [String] {
        let all = usedNames.filter { $0.hasPrefix("secrets.") }.map { String($0.dropFirst("secrets.".count)) }.sorted()
        let isHidden = { AuthNeeds.Secret(name: $0, isRequired: true).isHidden }
        return all.filter { !isHidden($0) } + all.filter(isHidden)
    }
}
