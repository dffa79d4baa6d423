import SocialSyncHTTP
import SocialSyncTestSupport
import Testing

/// A user's folder for the binary, and a loopback server that answers as in the half-way fixture's first run.
final class Site: Sendable {
    let folder: ScratchFolder
    let provider: Shared<CannedProvider>
    private let server: LoopbackServer

    init() throws {
        folder = try ScratchFolder()
        try Fixture.halfWay.copy(["providers"], to: folder)
        provider = Shared(CannedProvider(after: try Fixture.halfWay.runs().prefix(1)))
        server = try LoopbackServer(handler: { [provider] in provider.value.respond(to: $0) })
    }

    deinit { server.stop() }

    var origin: String { server.origin }

    /// The grant of an account named `ivo` is dead.
    func configure(accounts: [String], database: String = "social.db") throws {
        let entries = accounts.map { name in
            """
            "\(name)": {"provider": "diary", "origin": "\(origin)", "vars": {"server": "diary.example"},
              "secrets": {"client_id": "app", "client_secret": "invented-secret",
                          "refresh_token": "\(name == "ivo" ? "refresh-dead" : "refresh-0")"}}
            """
        }
        let config = #"{"database": "\#(database)", "accounts": {\#(entries.joined(separator: ", "))}}"#
        try folder.write(config, to: "config.json")
    }

    /// The words of `line` are split at spaces. `ORIGIN` stands for the server, and `+` for a space within a word.
    func run(_ line: String, input: String = "") throws -> Binary.Outcome {
        let words = line.split(separator: " ").map { $0.replacing("ORIGIN", with: origin).replacing("+", with: " ") }
        return try Binary.run(words.map(String.init), in: folder, input: input)
    }

    /// Of a command that must succeed.
    @discardableResult
    func output(of line: String) throws -> String {
        let outcome = try run(line)
        try #require(outcome.status == 0, "\(line): \(outcome.errors)")
        return outcome.output
    }
}
