import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct ReplayCommandTests {
    private static let descriptor = """
        {"format": 1, "id": "notes", "base_url": "https://notes.example",
         "auth": [{"type": "oauth2", "authorize_url": "https://notes.example/a", "token_url": "https://notes.example/token",
                   "client_auth": "body", "query": {"key": "{access_token}"}}],
         "rate_limits": [{"remaining": "X-Left"}],
         "shapes": {"note": {"kind": "post", "id": "$.id", "text": "$.body"}},
         "streams": {"posts": {"type": "timeline", "path": "/notes", "shape": "note", "paging": {"type": "link"}},
                     "drafts": {"extends": "posts", "path": "/drafts"}}}
        """

    private let folder: ScratchFolder

    init() throws {
        folder = try ScratchFolder()
        try folder.write(Self.descriptor, to: "providers/notes.json")
    }

    private func run(_ line: String) throws -> Binary.Outcome {
        try Binary.run(["providers"] + line.split(separator: " ").map(String.init), in: folder)
    }

    /// It refuses the config's token, echoes the new one wherever it can, and its list never ends.
    @Sendable private static func respond(to request: Request) -> Response {
        if request.url.path == "/token" {
            return Response(json: #"{"access_token": "SECRET-new/token", "refresh_token": "SECRET-r2"}"#)
        }
        guard request.url[parameter: "key"] == "SECRET-new/token" else { return Response(status: 401) }
        let page = request.url[parameter: "page"].flatMap { Int($0) } ?? 1
        let headers: Headers = [
            "Link": "</notes?page=\(page + 1)&key=SECRET-new%2Ftoken>; rel=next", "X-Left": "90",
            "Set-Cookie": "session=SECRET-cookie", "X-Session": "SECRET-header",
        ]
        let note = #"{"id": \#(100 - page), "body": "By SECRET-new\/token", "app": {"api_key": "SECRET-other"}}"#
        return Response(json: "[\(note)]", headers: headers)
    }

    @Test func aRecordingIsBoundedHoldsNoSecretAndReplaysWithoutTheServer() throws {
        let server = try LoopbackServer(port: 0, handler: Self.respond)
        let config = """
            {"accounts": {"mine": {"provider": "notes", "origin": "\(server.origin)", "secrets": {"client_id": "app",
              "client_secret": "SECRET-app", "access_token": "SECRET-old", "refresh_token": "SECRET-r1"}}}}
            """
        try folder.write(config, to: "config.json")
        let recorded = try run("test notes posts --account mine --record r.json --max-requests 3")
        server.stop()
        #expect(recorded.status == 0, "\(recorded.errors)")
        let text = try folder.read("r.json")
        #expect(!text.contains("SECRET") && text.contains("By [redacted]") && text.contains("X-Left"))
        #expect(!Files.exists(folder.path + "/social.db"))
        #expect(
            try run("test notes --replay r.json").output
                == "r.json: ok, 3 requests\n1 passed, 0 failed.\nNot exercised: drafts\n")

        #expect(try run("test notes --account mine --record r.json").errors.contains("exists already"))
        #expect(try run("test notes post --account mine --record n.json").errors.hasSuffix("Did you mean 'posts'?\n"))
        #expect(try run("test notes --account mine --record down.json").status == 1)
        #expect(Files.names(in: folder.path).filter { $0.hasPrefix("down") } == [])

        try folder.write(Self.descriptor.replacing("$.body", with: "$.title"), to: "changed.json")
        let failed = try run("test changed.json --replay r.json --json")
        let replay = try JSONNode(parsing: failed.output.bytes)["replays"]?.elements.first
        #expect(failed.status == 1 && replay?["passed"]?.bool == false && replay?["problems"]?.elements.count == 3)
    }

    @Test(arguments: [
        ("test notes --replay missing.json", "missing.json"), ("test notes --replay providers", "in a replay"),
        ("test notes --replay empty", "no .json file"), ("test notes posts --replay x", "Leave STREAM out"),
        ("test notes --record x", "needs --account"), ("test notes --reply x", "An argument is missing"),
    ])
    func aMistakeExitsWith2(line: String, says: String) throws {
        try Files.createFolder(folder.path + "/empty")
        let outcome = try run(line)
        #expect(outcome.status == 2 && outcome.errors.contains(says), "\(outcome.errors)")
    }

    @Test func theManualsExamplesWork() throws {
        func example(in page: String) throws -> String {
            let text = String(utf8: try Files.read("\(projectRoot)/docs/\(page).md"))
            return try #require(text.split(separator: "```").first { $0.hasPrefix("json") }).dropFirst(4).trimmed
        }
        try folder.write(example(in: "descriptors"), to: "example.json")
        try folder.write(example(in: "replays"), to: "replay.json")
        #expect(try run("test example.json --replay replay.json").errors == "")

        try folder.write(example(in: "extending"), to: "providers/own.json")
        #expect(try run("show github").output == example(in: "extending"))
        let merged = try run("show github --merged").output
        let streams = try JSONNode(parsing: merged.bytes)["streams"]
        #expect(streams?["watched"] != nil && streams?["me"] != nil && streams?["events"] == nil)
        try folder.write(merged, to: "merged.json")
        #expect(try run("check merged.json providers/own.json").errors == "")
    }
}
