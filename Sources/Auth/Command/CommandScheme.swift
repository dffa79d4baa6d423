import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// An account's `"auth": {"command": […]}`: a program prints the headers to send, and when they expire.
struct CommandScheme: Scheme {
    let command: [String]
    let secretNames: [String] = []

    func mechanism(in context: SchemeContext) throws(AuthError) -> any Mechanism {
        try CommandMechanism(command: command, first: PrintedHeaders.run(command, context: context), context: context)
    }
}

private final class CommandMechanism: Mechanism {
    let vault: Vault
    let appIdentifier: String
    private let command: [String]
    private let context: SchemeContext
    /// Held while the command runs, so that it runs once for all threads.
    private let printed: Mutex<PrintedHeaders>

    init(command: [String], first: PrintedHeaders, context: SchemeContext) throws(AuthError) {
        vault = try Vault(context, slot: .derived(command), otherSecrets: first.fields.map(\.value))
        appIdentifier = command.joined(separator: " ")
        self.command = command
        self.context = context
        printed = Mutex(first)
    }

    func authorize(_ request: Request) throws -> Request {
        try printed.withLock { printed in
            if let due = printed.renewAt, due <= context.now {
                printed = try PrintedHeaders.run(command, context: context)
            }
            var request = request
            for (name, value) in printed.fields { request.headers[name] = value }
            return request
        }
    }

    func recover(from refusal: Response, to rejected: Request) throws -> Recovery {
        try printed.withLock { printed in
            if printed.areIn(rejected) { printed = try PrintedHeaders.run(command, context: context) }
            guard printed.areIn(rejected) else { return .retry }
            return .needsLogin("The auth command's headers were refused, and it prints the same again.")
        }
    }
}
