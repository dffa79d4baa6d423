import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport

/// The person whose account it is.
public struct Identity: Equatable, Sendable {
    /// The provider's id for them.
    public let remoteID: String
    /// Their user name.
    public let handle: String?
    /// Their display name.
    public let name: String?

    init(_ person: Record) {
        remoteID = person.remoteID
        handle = person["handle"]
        name = person["name"]
    }
}

extension Engine {
    /// Logs in, checks whose credentials came of it, and only then stores them. Nil if the descriptor cannot tell whose.
    ///
    /// What goes wrong with the login itself is an `EngineError`. Other errors are thrown as they are.
    package func performLogin(of account: Account, options: LoginOptions, prompter: any LoginPrompter) throws
        -> Identity?
    {
        var options = options
        options.grant = try options.grant.map { try Self.spelling(ofGrant: $0, for: account) }
        // A database that cannot be used should show before the person goes to any trouble.
        _ = try Store(path: config.database)
        func failure(_ kind: EngineError.Kind, _ cause: any Error, then next: String) -> EngineError {
            EngineError(kind, "\(account.name): " + "\(cause)".followed(by: next))
        }
        let again = "Nothing has changed; run '\(Product.name) login \(account.name)' again."
        let environment = authEnvironment(CredentialFile(path: config.credentials))
        do {
            let login = try Login.perform(
                account: account, environment: environment, options: options, prompter: prompter)
            let person: Record?
            do {
                person = try identify(account, auth: login.auth)
            } catch let error as Failure {
                // With no working login to lose, the approval is worth keeping. The next sync checks whose it is.
                guard Self.isLoggedOut(account, in: environment) else {
                    throw failure(.loginFailed, error, then: again)
                }
                try login.commit()
                try noteLogin(of: account, as: nil)
                throw failure(.loginFailed, error, then: "The login is kept, but the provider did not say whose it is.")
            }
            if let person { login.auth.confirm(as: person.remoteID) }
            try login.commit()
            try noteLogin(of: account, as: person)
            return person.map(Identity.init)
        } catch let error as WrongPerson {
            throw failure(.loginRefused, error, then: "Nothing has changed.")
        } catch let error as AuthError {
            if case .needsLogin = error { throw failure(.loginRefused, error, then: again) }
            throw failure(.loginFailed, error, then: again)
        }
    }

    private static func spelling(ofGrant asked: String, for account: Account) throws(EngineError) -> String {
        let offered = account.scheme?.settings.grants ?? []
        guard let grant = offered.spelling(of: asked) else {
            let advice = offered.isEmpty ? "Leave out --grant." : offered.suggestion(for: asked)
            throw EngineError(.unknownName, "\(account.name): its auth has no grant '\(asked)'. \(advice)")
        }
        return grant
    }

    private static func isLoggedOut(_ account: Account, in environment: AuthEnvironment) -> Bool {
        do {
            return try AccountAuth(account: account, environment: environment).isInDoubt
        } catch {
            if case .needsLogin = error { return true }
            return false
        }
    }
}
