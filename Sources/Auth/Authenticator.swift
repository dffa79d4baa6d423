import SocialSyncHTTP

/// Proves to a provider whose requests these are.
public protocol Authenticator: Sendable {
    /// Runs before every attempt, so that no nonce is sent twice. Several threads call it at once.
    func authorize(_ request: Request) throws -> Request

    /// Runs when the provider refuses a request, at most twice for each. `rejected` is the request as it was sent, so
    /// it shows which credential failed.
    func recover(from refusal: Response, to rejected: Request) throws -> Recovery
}

/// What to do about a refused request.
public enum Recovery: Equatable, Sendable {
    /// Authorize it again and resend it.
    case retry
    /// Send nothing for this account until it logs in or its secrets change. The text gives the cause.
    case needsLogin(String)
    /// The credentials are good, but not for this request. Only its stream fails.
    case fail(String)
}

/// Why a request cannot be authorized. Each text gives the cause, without the account's name.
public enum AuthError: Error, Equatable {
    /// Nothing is sent for this account until it logs in or its secrets change.
    case needsLogin(String)
    /// The trouble may pass, so the request is retried with backoff.
    case unavailable(String, retryAfter: Duration?)
    /// A secret or setting is missing or wrong, and the account fails. The text also gives the fix.
    case misconfigured(String)
}

extension AuthError: CustomStringConvertible {
    /// The text that the case carries.
    public var description: String {
        switch self {
        case .needsLogin(let text), .unavailable(let text, _), .misconfigured(let text): text
        }
    }

    /// An error of any other type counts as a wrong setting.
    init(_ error: any Error) { self = error as? AuthError ?? .misconfigured("\(error)") }

    static func unsetSecret(_ name: String) -> AuthError {
        .misconfigured("The secret '\(name)' is not set. Add it to the account's \"secrets\" in the config.")
    }

    func reworded(_ change: (String) -> String) -> AuthError {
        switch self {
        case .needsLogin(let text): .needsLogin(change(text))
        case .unavailable(let text, let delay): .unavailable(change(text), retryAfter: delay)
        case .misconfigured(let text): .misconfigured(change(text))
        }
    }
}
