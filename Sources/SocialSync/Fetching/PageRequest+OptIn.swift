import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport

/// An optional stream may need more than the account's login allows. It then fails alone, and says what to do.
extension PageRequest {
    /// Why the request is not worth sending, if the last login did not ask for the stream's scopes.
    func objection(toScopesOf auth: AccountAuth) -> String? {
        let unasked = auth.unaskedScopes(among: stream.definition.scopes)
        guard !unasked.isEmpty else { return nil }
        return "it needs a new login, since the last did not ask for \(Self.naming(unasked)). Run \(loginCommand)."
    }

    /// The verdict on a reply, with a refusal kept to this stream.
    func sparingLogin(_ verdict: Verdict, status: Int) -> Verdict {
        switch verdict {
        case .needsLogin(let cause): .fail(cause.followed(by: advice))
        case .fail(let cause, let kind) where [401, 403].contains(status): .fail(cause.followed(by: advice), kind)
        default: verdict
        }
    }

    private var advice: String {
        let leaveOut = "leave it out of the account's \"streams\"."
        let scopes = stream.definition.scopes
        guard !scopes.isEmpty, account.scheme?.type == "oauth2" else {
            return "This stream is optional: use credentials that allow it, or \(leaveOut)"
        }
        return "This stream needs \(Self.naming(scopes)): run \(loginCommand) to grant that, or \(leaveOut)"
    }

    private var loginCommand: String {
        let name = account.name.contains(" ") ? "\"\(account.name)\"" : account.name
        return "'\(Product.name) login \(name)'"
    }

    private static func naming(_ scopes: [String]) -> String {
        (scopes.count == 1 ? "the scope " : "the scopes ") + scopes.joined(separator: ", ")
    }
}
