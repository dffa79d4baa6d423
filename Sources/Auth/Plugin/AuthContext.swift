import SocialSyncDescriptors
import SocialSyncHTTP

/// What a plug-in may know of the account that it works for.
public struct AuthContext: Sendable {
    private static let prefix = "plugin."

    let context: SchemeContext
    let vault: Vault
    let settings: [String: Template]

    /// The account's name in the config.
    public var account: String { context.account.name }

    /// One of the registered keys, as the descriptor gives it and with `{vars.x}` filled in.
    public func setting(_ key: String) -> String? { settings[key]?.render(in: context.scope()) }

    /// One of the registered secrets. Throws `AuthError.misconfigured` if the account does not give it.
    public func secret(_ name: String) throws -> String { try context.secret(name) }

    /// A value that `store` kept, in this run or an earlier one.
    public func stored(_ name: String) throws -> String? {
        let value = try vault.values()[Self.prefix + name]
        value.map(context.redactor.learn)
        return value
    }

    /// Keeps values in the credentials file, all or none, and from then on out of logs. Nil deletes one.
    public func store(_ values: [String: String?]) throws {
        for value in values.values { value.map(context.redactor.learn) }
        try vault.update(Dictionary(uniqueKeysWithValues: values.map { (Self.prefix + $0.key, $0.value) }))
    }

    /// Sends a request of the plug-in's own, such as for a token, with the account's `origin` and HTTPS rule.
    public func send(_ request: Request) throws -> Response {
        var request = request
        request.url = try context.address(Template(literal: request.url.description), key: "url")
        for (name, value) in context.account.headers.fields where request.headers[name] == nil {
            request.headers[name] = value
        }
        return try context.send(request)
    }
}
