import SocialSyncHTTP

/// What a plug-in may know of the account that it works for.
public struct AuthContext: Sendable {
    private let host: any PluginHost

    init(host: any PluginHost) { self.host = host }

    /// Makes a context for testing a plug-in. It needs no config, touches no file and opens no connection.
    ///
    /// - Parameters:
    ///   - account: The account's name.
    ///   - settings: What ``setting(_:)`` gives, by key.
    ///   - secrets: What ``secret(_:)`` gives, by name.
    ///   - stored: What an earlier run has stored. ``store(_:)`` changes it in memory.
    ///   - send: Answers each request that the plug-in sends, in place of the provider.
    public init(
        account: String = "test", settings: [String: String] = [:], secrets: [String: String] = [:],
        stored: [String: String] = [:], send: @escaping @Sendable (Request) throws -> Response
    ) {
        host = TestHost(account: account, settings: settings, secrets: secrets, stored: stored, respond: send)
    }

    /// The account's name in the config.
    public var account: String { host.account }

    /// One of the registered keys, as the descriptor gives it and with `{vars.x}` filled in.
    public func setting(_ key: String) -> String? { host.setting(key) }

    /// One of the registered secrets. Throws `AuthError.misconfigured` if the account does not give it.
    public func secret(_ name: String) throws -> String { try host.secret(name) }

    /// A value that `store` kept, in this run or an earlier one.
    public func stored(_ name: String) throws -> String? { try host.stored(name) }

    /// Keeps values in the credentials file, all or none, and from then on out of logs. Nil deletes one.
    public func store(_ values: [String: String?]) throws { try host.store(values) }

    /// Sends a request of the plug-in's own, such as for a token, with the account's `origin` and HTTPS rule.
    public func send(_ request: Request) throws -> Response { try host.send(request) }
}
