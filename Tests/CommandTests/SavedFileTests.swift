import Foundation
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// Configs and descriptors as people save and type them, run through the built program.
@Suite final class SavedFileTests {
    private static let config = """
        {
          "database": "social.db",
          "accounts": {
            "café": {
              "provider": "notes",
              "origin": "ORIGIN",
              "vars": { "user": "42" },
              "secrets": { "token": "hush" },
              "streams": [{ "name": "posts", "every": "15m" }]
            }
          }
        }
        """
    private static let descriptor = """
        {
          "format": 1,
          "id": "notes",
          "base_url": "https://notes.example",
          "vars": { "user": {} },
          "auth": [{ "type": "token", "headers": { "X-Token": "{secrets.token}" } }],
          "shapes": { "note": { "kind": "post", "id": "$.id", "text": "№ {$.id}" } },
          "streams": {
            "posts": { "type": "timeline", "path": "/{vars.user}", "query": { "n": "5" }, "shape": "note", "every": "1h" }
          }
        }
        """

    private let folder: ScratchFolder
    private let server: LoopbackServer
    private let received = Shared<[String]>([])

    init() throws {
        folder = try ScratchFolder()
        server = try LoopbackServer(handler: { [received] request in
            received.update {
                $0.append("\(request.url.path)?\(request.url.query) \(request.headers["X-Token"] ?? "")")
            }
            return Response(json: #"[{"id": 1}]"#)
        })
    }

    deinit { server.stop() }

    /// Replaces `old` in whichever file has it, saves both, and syncs.
    private func sync(_ old: String, _ new: String, mark: String = "", encoding: String.Encoding = .utf8) throws
        -> Binary.Outcome
    {
        #expect((Self.config + Self.descriptor).contains(old))
        try folder.write("hush\r\n", to: "secret")
        try folder.write("{ not JSON", to: "providers/unused.json")
        for (name, text) in ["config.json": Self.config, "providers/notes.json": Self.descriptor] {
            let edited = mark + text.replacing(old, with: new).replacing("ORIGIN", with: server.origin)
            try Files.write(
                Array(#require(edited.data(using: encoding, allowLossyConversion: true))), to: "\(folder.path)/\(name)")
        }
        return try Binary.run(["sync"], in: folder)
    }

    private func expectTheCleanResult(of outcome: Binary.Outcome) throws {
        #expect(outcome.status == 0 && outcome.errors == "", "\(outcome.errors)")
        #expect(received.value == ["/42?n=5 hush"])
        #expect(try folder.rows("SELECT account, network, stream, text FROM timeline") == ["café|notes|posts|№ 1"])
        #expect(
            try folder.rows("SELECT unixepoch(next_due_at) - unixepoch(last_success_at) <= 900 FROM streams") == ["1"])
    }

    @Test(arguments: [
        ("\u{FEFF}", String.Encoding.utf8), ("\u{FEFF}", .utf16LittleEndian), ("\u{FEFF}", .utf16BigEndian),
    ])
    func anyUnicodeEncodingGivesTheSameResult(mark: String, encoding: String.Encoding) throws {
        try expectTheCleanResult(of: sync("\n", "\r\n", mark: mark, encoding: encoding))
    }

    @Test(arguments: [
        ("\n", "\r"), ("\n", " // a \"comment\", }\n"), ("\n", " /* and\nanother */\n"), ("\n}", ",\n}"), ("}]", "},]"),
        (#""provider": "notes""#, #""provider": "Notes""#), (#""id": "notes""#, #""id": " NOTES ""#),
        ("  ", "\u{A0}\u{A0}"),
        (#""name": "posts""#, #""name": " Posts""#), ("timeline", "Timeline"), ("15m", "15 min"), ("15m", "0.25H"),
        ("social.db", "~/social.db"), (#""42""#, "42"), (#""5""#, "5"), (": 1,", #": "1","#),
        (#""hush""#, #"{ "file": "~/secret" }"#), ("ORIGIN", "ORIGIN/"),
    ])
    func anotherSpellingGivesTheSameResult(old: String, new: String) throws {
        try expectTheCleanResult(of: sync(old, new))
    }

    @Test(arguments: [
        (#""social.db","#, #""a.db", "database": "b.db","#, "config.json:2:23: database: duplicate key"),
        (#""provider""#, "“provider”", "config.json:5:7: curly quotes"),
        (#""hush""#, "\"hush”", "config.json:8:"), (#""42""#, "'42'", "config.json:7:25: single quotes"),
        (#""social.db","#, #""social.db""#, "config.json:3:3: not valid JSON"),
        (#""provider": "notes""#, #""provider": "note""#, "5:19: accounts.café.provider: unknown provider 'note'. Did"),
        (#""secrets""#, #""secret""#, "8:7: accounts.café.secret: unknown key in an account. Did you mean 'secrets'?"),
        (#""vars": { "user": "42" },"#, "", #"accounts.café.streams[0]: the var 'user' is not set. Add "vars""#),
        (#""15m""#, "15", "accounts.café.streams[0].every: expected a duration with its unit"),
        (#""name": "posts""#, #""name": "post""#, "unknown stream 'post'. Did you mean 'posts'?"),
        ("ORIGIN", "http://notes.example", "accounts.café.origin: http://notes.example is not HTTPS"),
        ("ORIGIN", "https://bücher.example", "in its punycode form"),
        ("\n}", "\n}\n```", "config.json:13:1: this is a Markdown fence"),
        (#""format": 1,"#, #""format": 1, # mine"#, "notes.json:2:16: a comment starts with //"),
        (#""format": 1"#, #""format": 2"#, "notes.json:2:13: format: this descriptor needs a newer socialsync"),
        (#""shape": "note""#, #""shape": "nope""#, "notes.json:9:"),
        ("/{vars.user}", "/{secrets.token}", "streams.posts.path: {secrets.token} is not known here. Secrets are for"),
    ])
    func aMistakeIsNamedBeforeAnyRequest(old: String, new: String, says: String) throws {
        let outcome = try sync(old, new)
        #expect(outcome.status == 2 && outcome.errors.contains(says), "\(outcome.errors)")
        #expect(!outcome.errors.contains("hush") && received.value.isEmpty && !Files.exists(folder.path + "/social.db"))
    }

    @Test(arguments: [String.Encoding.utf16LittleEndian, .utf16BigEndian])
    func utf16WithNoMarkIsNamedAndNotGuessed(encoding: String.Encoding) throws {
        let outcome = try sync("\n", "\r\n", encoding: encoding)
        #expect(outcome.status == 2 && outcome.errors.contains("config.json:1:1: this looks like UTF-16 with no byte"))
    }

    @Test func aMissingProviderFolderIsAWarning() throws {
        let outcome = try sync(#""database""#, #""provider_dirs": ["providers", "mroe"], "database""#)
        #expect(outcome.status == 0 && outcome.errors.contains("warning: provider_dirs[1]: there is no folder"))
    }

    @Test func aLegacyEncodingIsNamedAndNotGuessed() throws {
        let outcome = try sync("\n", "\r\n", encoding: .windowsCP1252)
        #expect(outcome.status == 2 && outcome.errors.contains("config.json:4:9: this character is not UTF-8"))
    }
}
