import Foundation
import SocialSync
import SocialSyncTestSupport
import Testing

@testable import SocialSyncPluginExample

struct PluginTests {
    @Test func theDocsShowTheExampleThatIsCompiled() throws {
        let example = try String(contentsOfFile: projectRoot + "/Tests/PluginExample/Example.swift", encoding: .utf8)
        #expect(
            try String(contentsOfFile: projectRoot + "/docs/library.md", encoding: .utf8).contains(
                "```swift\n\(example)```"))
    }

    @Test func aPlugInIsTestedWithNoConfigOrServer() throws {
        let auth = try TicketAuth(context: ticketContext(secrets: ["api_key": "key"]))
        let url = try #require(URL(string: "https://example.org/notes"))
        let sent = try auth.authorize(#require(Request(method: "POST", to: url, data: Data([1]))))
        #expect(sent.headers["X-Ticket"] == "old" && sent.url.url == url && sent.data == Data([1]))
        #expect(try auth.recover(from: Response(status: 401), to: sent) == .retry)
        #expect(try auth.authorize(sent).headers["X-Ticket"] == "X-Key=key")
    }

    @Test(arguments: [
        (["api_key": "key"], AuthError.needsLogin("The API key was refused.")),
        ([:], .misconfigured(#"The secret 'api_key' is not set. Add it to the account's "secrets" in the config."#)),
    ])
    func aPlugInsErrorsCanBeCompared(secrets: [String: String], expected: AuthError) throws {
        let auth = try TicketAuth(context: ticketContext(secrets: secrets, status: 401))
        let sent = try auth.authorize(Request(url: #require(WebAddress("https://example.org/notes"))))
        #expect(throws: expected) { try auth.recover(from: Response(status: 401), to: sent) }
    }

    @Test(arguments: [("right-api-key", 0, 2), ("wrong-api-key", 3, 0)])
    func theExampleSyncsAndRenewsItsTicket(key: String, exit: Int, tickets: Int) throws {
        let issued = Shared(0)
        let server = try LoopbackServer(handler: { request in
            guard request.url.path == "/ticket" else {
                // The first ticket has expired by the time it is used.
                let isGood = request.headers["X-Ticket"] == "ticket-number-2"
                return isGood ? Response(json: #"[{"id": 1, "text": "for ticket-number-2"}]"#) : Response(status: 401)
            }
            guard request.headers["X-Key"] == "right-api-key" else { return Response(status: 401) }
            issued.value += 1
            return Response(json: "ticket-number-\(issued.value)")
        })
        defer { server.stop() }
        let folder = try ScratchFolder()
        try folder.write(
            """
            {"format": 1, "id": "test", "base_url": "https://example.org",
             "auth": [{"type": "ticket", "ticket_url": "https://example.org/ticket"}],
             "shapes": {"note": {"kind": "post", "id": "$.id", "text": "$.text"}},
             "streams": {"notes": {"type": "collection", "path": "/notes", "shape": "note"}}}
            """, to: "providers/test.json")
        let account = #"{"provider": "test", "origin": "\#(server.origin)", "secrets": {"api_key": "\#(key)"}}"#
        let report = try sync(configPath: folder.write(#"{"accounts": {"main": \#(account)}}"#, to: "config.json"))
        #expect(report.exitStatus == exit)
        #expect(issued.value == tickets)
        #expect(try folder.rows("SELECT text FROM posts") == (exit == 0 ? ["for [redacted]"] : []))
    }
}
