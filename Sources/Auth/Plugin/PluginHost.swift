import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// What stands behind an `AuthContext`, which says what each member does.
protocol PluginHost: Sendable {
    var account: String { get }

    func setting(_ key: String) -> String?
    func secret(_ name: String) throws -> String
    func stored(_ name: String) throws -> String?
    func store(_ values: [String: String?]) throws
    func send(_ request: Request) throws -> Response
}

/// An account of the config.
struct AccountHost: PluginHost {
    private static let prefix = "plugin."

    let context: SchemeContext
    let vault: Vault
    let settings: [String: Template]

    var account: String { context.account.name }

    func setting(_ key: String) -> String? { settings[key]?.render(in: context.scope()) }

    func secret(_ name: String) throws -> String { try context.secret(name) }

    func stored(_ name: String) throws -> String? {
        let value = try vault.values()[Self.prefix + name]
        value.map(context.redactor.learn)
        return value
    }

    func store(_ values: [String: String?]) throws {
        for value in values.values { value.map(context.redactor.learn) }
        try vault.update(Dictionary(uniqueKeysWithValues: values.map { (Self.prefix + $0.key, $0.value) }))
    }

    func send(_ request: Request) throws -> Response {
        var request = request
        request.url = try context.address(Template(literal: request.url.description), key: "url")
        for (name, value) in context.account.headers where request.headers[name] == nil {
            request.headers[name] = value
        }
        return try context.send(request)
    }
}

/// An account that a plug-in's test makes up.
final class TestHost: PluginHost {
    let account: String
    private let settings: [String: String]
    private let secrets: [String: String]
    private let values: Mutex<[String: String]>
    private let respond: @Sendable (Request) throws -> Response

    init(
        account: String, settings: [String: String], secrets: [String: String], stored: [String: String],
        respond: @escaping @Sendable (Request) throws -> Response
    ) {
        self.account = account
        self.settings = settings
        self.secrets = secrets
        self.respond = respond
        values = Mutex(stored)
    }

    func setting(_ key: String) -> String? { settings[key] }

    func secret(_ name: String) throws -> String {
        guard let value = secrets[name]?.nonEmpty else { throw AuthError.unsetSecret(name) }
        return value
    }

    func stored(_ name: String) -> String? { values.withLock { $0[name] } }

    func store(_ changes: [String: String?]) {
        values.withLock { values in
            for (name, value) in changes { values[name] = value }
        }
    }

    func send(_ request: Request) throws -> Response { try respond(request) }
}
