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
