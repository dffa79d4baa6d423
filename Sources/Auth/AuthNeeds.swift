import SocialSyncDescriptors

/// What a person must give before an account can sync.
package struct AuthNeeds: Sendable {
    package struct Secret: Sendable {
        package let name: String
        package let isRequired: Bool

        /// A user name or an app's public id may show as it is typed.
        package var isHidden: Bool { !["username", "client_id", "consumer_key"].contains(name) }
    }

    /// The callback to register with a provider. Its port is fixed because most providers match it exactly.
    package static let defaultRedirectURI = "http://127.0.0.1:8976/callback"

    package let secrets: [Secret]
    /// A person must run `login` once.
    package let needsLogin: Bool
    /// What to register as the app's callback; nil if there is nothing to register.
    package let redirectURI: String?

    init(required: [String] = [], optional: [String] = [], needsLogin: Bool = false, hasCallback: Bool = false) {
        secrets = (required + optional).map { Secret(name: $0, isRequired: required.contains($0)) }
        self.needsLogin = needsLogin
        redirectURI = hasCallback ? Self.defaultRedirectURI : nil
    }
}

extension AuthDefinition {
    /// With no `grant`, the descriptor's first is meant.
    package func needs(grant: String? = nil) -> AuthNeeds {
        (settings as? any Scheme)?.needs(grant: grant) ?? AuthNeeds()
    }
}
