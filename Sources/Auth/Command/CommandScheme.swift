import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import Synchronization

/// An account's `"auth": {"command": […]}`: a program prints the headers to send, and when they expire.
struct CommandScheme: Scheme {
    let command: [String]
    let secretNames: [String] = []

    func mechanism(in context: SchemeContext) throws(AuthError) -> any Mechanism {
        try CommandMechanism(command: command, context: context)
    }
}

private struct PrintedHeaders {
    private static let example = #"{"headers": {"Authorization": "…"}, "expires_in": 3600}"#

    let fields: [(name: String, value: String)]
    let renewAt: Instant?

    init(running command: [String], context: SchemeContext) throws(AuthError) {
        let output: [UInt8]
        do {
            output = try Subprocess.output(of: command, timeout: context.environment.secretTimeout)
        } catch {
            throw .misconfigured("The auth command failed. \(error) Run it by hand to see why.")
        }
        let root = try? JSONNode(parsing: SavedText.utf8(from: output))
        fields = (root?["headers"]?.members ?? []).map { ($0.name, $0.value.text?.trimmed ?? "") }
        guard !fields.isEmpty,
            fields.allSatisfy({ Headers.isValid(name: $0.name) && !$0.value.isEmpty && $0.value == $0.value.printable })
        else { throw .misconfigured("The auth command printed no usable headers. It should print \(Self.example).") }
        for (_, value) in fields {
            context.redactor.learn(value)
            // A reply would echo the token without the word before it.
            value.cut(at: " ").after.map(context.redactor.learn)
        }
        let expiry = root?["expires_at"]?.text.flatMap {
            Instant(parsing: $0) ?? Double(decimal: $0).flatMap(Instant.init(epochSeconds:))
        }
        let lifetime = root?["expires_in"]?.text ?? expiry.map { String(($0 - context.now).milliseconds / 1000) }
        renewAt = Tokens(access: "", refresh: nil, lifetime: lifetime, now: context.now).renewAt
    }

    func areIn(_ request: Request) -> Bool { fields.allSatisfy { request.headers[$0.name] == $0.value } }
}

private final class CommandMechanism: Mechanism {
    let vault: Vault
    let appIdentifier: String
    private let command: [String]
    private let context: SchemeContext
    /// Held while the command runs, so that it runs once for all threads.
    private let printed: Mutex<PrintedHeaders>

    init(command: [String], context: SchemeContext) throws(AuthError) {
        let first = try PrintedHeaders(running: command, context: context)
        vault = try Vault(context, slot: .derived(command), evidence: first.fields.map(\.value))
        appIdentifier = command.joined(separator: " ")
        self.command = command
        self.context = context
        printed = Mutex(first)
    }

    func authorize(_ request: Request) throws -> Request {
        try printed.withLock { printed in
            if let due = printed.renewAt, due <= context.now {
                printed = try PrintedHeaders(running: command, context: context)
            }
            var request = request
            for (name, value) in printed.fields { request.headers[name] = value }
            return request
        }
    }

    func recover(from refusal: Response, to rejected: Request) throws -> Recovery {
        try printed.withLock { printed in
            if printed.areIn(rejected) { printed = try PrintedHeaders(running: command, context: context) }
            guard printed.areIn(rejected) else { return .retry }
            return .needsLogin("The auth command's headers were refused, and it prints the same again.")
        }
    }
}
