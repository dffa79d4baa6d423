import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct PrivateMessageTests {
    private static let descriptor = """
        {"format": 1, "id": "test", "base_url": "http://127.0.0.1:9",
         "shapes": {"note": {"kind": "post", "id": "$.id", "text": "$.text", "visibility": "$.seen_by"},
                    "chat": {"kind": "item", "type": "chat", "id": "$.id", "title": "$.title"}},
         "streams": {"posts": {"type": "timeline", "path": "/posts", "shape": "note"},
                     "chats": {"type": "collection", "path": "/chats", "shape": "chat"},
                     "messages": {"type": "timeline", "parent": "chats", "path": "/chats/{parent.id}", "shape": "note"}}}
        """

    @Test(arguments: ["", #", {"id": 4, "text": "For everyone", "seen_by": "public"}"#])
    func theReportLeavesThemOut(publicPost: String) throws {
        let replies = [
            "/posts": #"[{"id": 1, "text": "Whispered to one", "seen_by": "direct"}\#(publicPost)]"#,
            "/chats": #"[{"id": 2, "title": "Whispered with Bo"}]"#,
            "/chats/2": #"[{"id": 3, "text": "Whispered back"}]"#,
        ]
        let harness = try Harness(config: #"{"accounts": {"a": {"provider": "test"}}}"#, descriptor: Self.descriptor) {
            Response(json: replies[$0.url.path] ?? "[]")
        }
        #expect(try harness.sync().exitStatus == 0)
        #expect(try harness.run(["report", "--output", "report.html"]).status == 0)
        let page = try harness.folder.read("report.html")
        #expect(!page.contains("Whispered"))
        #expect(page.contains(publicPost.isEmpty ? "<b>0</b> posts" : "<b>1</b> post<"))
        #expect(page.contains("For everyone") == !publicPost.isEmpty)
    }
}
