import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct TutorialTests {
    /// Runs each `sh` block in one shell, and looks for each line of the `text` blocks in what that prints.
    @Test(.enabled(if: Subprocess.find("curl") != nil, "The tutorial uses curl."))
    func theTutorialsCommandsPrintWhatItShows() throws {
        let page = String(utf8: try Files.read(projectRoot + "/docs/tutorial.md"))
        func blocks(_ language: String) -> String {
            page.split(separator: "```").filter { $0.hasPrefix(language + "\n") }.map { $0.dropFirst(language.count) }
                .joined()
        }
        let folder = try ScratchFolder()
        let sandbox = try Binary(["demo", "--serve"], in: folder)
        let script = """
            cd '\(folder.path)'; PATH='\(Paths.folder(of: Binary.path))':$PATH; export no_proxy=127.0.0.1
            \(try sandbox.line(startingWith: "  export API="))
            exec 2>&1; (set -e; \(blocks("sh"))); echo "ended with $?"
            """
        let output = String(utf8: try Subprocess.output(of: ["sh", "-c", script], timeout: .minutes(3)))
        withExtendedLifetime(sandbox) {}
        let shown = blocks("text").split(separator: "\n").map(String.init) + ["ended with 0"]
        #expect(shown.count > 10)
        #expect(shown.filter { !output.contains($0) } == [], "\(output)")
        #expect(try folder.rows("SELECT count(*) FROM timeline WHERE role = 'posts'") == ["25"])
    }

    @Test func aLinkPagedIncrementalStreamFitsInEightLines() throws {
        let stream = """
            "notes": {
              "type": "timeline",
              "path": "/notes",
              "shape": "note",
              "paging": { "type": "link" },
              "since": { "param": "since_id", "from": "$.id" }
            }
            """
        #expect(stream.split(separator: "\n").count <= 8)
        let harness = try Harness(
            config: #"{"accounts": {"a": {"provider": "test"}}}"#,
            descriptor: """
                {"format": 1, "id": "test", "base_url": "http://127.0.0.1:9",
                 "shapes": {"note": {"kind": "post", "id": "$.id"}}, "streams": {\(stream)}}
                """
        ) { request in
            request.url.query.isEmpty
                ? .init(json: #"[{"id": 3}, {"id": 2}]"#, headers: ["Link": #"</notes?below=2>; rel="next""#])
                : .init(json: request.url.query == "below=2" ? #"[{"id": 1}]"# : "[]")
        }
        try harness.sync()
        #expect(try harness.rows("SELECT remote_id FROM posts ORDER BY 1") == ["1", "2", "3"])
        try harness.sync(after: .days(1))
        #expect(harness.targets == ["/notes?since_id=3"])
    }
}
