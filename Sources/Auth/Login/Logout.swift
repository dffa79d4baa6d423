import SocialSyncConfiguration
import SocialSyncDescriptors

/// What came of logging an account out.
package struct Logout: Sendable {
    package private(set) var hadTokens = false
    package private(set) var wasRevoked = false
    /// Why the revocation failed. A provider that has none is no fault.
    package private(set) var fault: String?
    /// The secrets in the config are enough for the next sync.
    package private(set) var canStillSync = false

    /// Revokes the account's tokens where the provider can, and forgets them in any case.
    package static func perform(account: Account, environment: AuthEnvironment) throws(AuthError) -> Logout {
        var logout = Logout()
        let store = environment.credentials
        let opened = Result { () throws(AuthError) in
            let context = try SchemeContext(account: account, environment: environment)
            // Storing the config's tokens takes the lock, so it cannot wait until that is held.
            _ = try context.redactor.guarding(context.mechanism)
            return context
        }
        try Vault.translatingErrors {
            try store.withLock(for: account.name) {
                let names = try store.values(for: account.name).keys.filter { !$0.hasSuffix("/" + Vault.seedName) }
                logout.hadTokens = names.contains { $0.hasSuffix("/access_token") || $0.hasSuffix("/refresh_token") }
                if logout.hadTokens { logout.revoke(in: opened) }
                try store.update(Dictionary(uniqueKeysWithValues: names.map { ($0, nil) }), for: account.name)
            }
        }
        logout.canStillSync = (try? opened.get().mechanism().requireCredentials()) != nil
        return logout
    }

    /// Reads the tokens anew, since a sync may have rotated them until the lock was taken.
    private mutating func revoke(in opened: Result<SchemeContext, AuthError>) {
        do {
            let context = try opened.get()
            wasRevoked = try context.redactor.guarding { try context.mechanism().revoke() }
        } catch {
            fault = error.description
        }
    }
}
