import SocialSyncDescriptors
import SocialSyncHTTP

/// A type that an embedding program registered.
struct PluginScheme: Scheme {
    let secretNames: [String]
    /// A plug-in that answers `needsLogin` is promised that nothing more is sent.
    let refusalMayPass = false
    private var settings: [String: Template] = [:]
    private let make: @Sendable (AuthContext) throws -> any Authenticator

    init(
        _ section: Section, values: ValueReader, keys: [String], secretNames: [String],
        make: @escaping @Sendable (AuthContext) throws -> any Authenticator
    ) {
        self.secretNames = secretNames
        self.make = make
        for key in keys { settings[key] = values.template(section[key]) }
    }

    func mechanism(in context: SchemeContext) throws(AuthError) -> any Mechanism {
        let vault = try Vault(context)
        let plugin = try context.redactor.guarding {
            try make(AuthContext(host: AccountHost(context: context, vault: vault, settings: settings)))
        }
        let key = secretNames.lazy.compactMap { context.secrets[$0] }.first
        return PluginMechanism(vault: vault, appIdentifier: key ?? "", plugin: plugin)
    }
}

private struct PluginMechanism: Mechanism {
    let vault: Vault
    let appIdentifier: String
    let plugin: any Authenticator

    func authorize(_ request: Request) throws -> Request { try plugin.authorize(request) }

    func recover(from refusal: Response, to rejected: Request) throws -> Recovery {
        try plugin.recover(from: refusal, to: rejected)
    }
}
