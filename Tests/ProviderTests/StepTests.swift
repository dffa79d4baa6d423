import SocialSync
import SocialSyncTestSupport
import Testing

@Suite struct StepTests {
    /// What is stored of one record, whose text is `value`.
    private func text(_ value: String, of members: String) throws -> [String] {
        let descriptor = """
            {"format": 1, "id": "test", "base_url": "https://api.example",
             "shapes": {"note": {"kind": "post", "id": "$.id", "text": \(value)}},
             "streams": {"notes": {"type": "collection", "path": "/notes", "shape": "note"}}}
            """
        let harness = try Harness(config: #"{"accounts": {"main": {"provider": "test"}}}"#, descriptor: descriptor) {
            _ in Response(json: #"[{"id": 1, \#(members)}]"#)
        }
        try harness.sync()
        return try harness.folder.rows("SELECT text FROM posts")
    }

    @Test(arguments: [
        (#"[{"n": 900, "url": "a"}, {"n": 2000, "url": "b"}, {"n": 250, "url": "c"}]"#, "b"),
        (#"[{"n": "900", "url": "a"}, {"n": "2000", "url": "b"}]"#, "b"),
        (#"[{"url": "a"}, {"n": "wide", "url": "b"}, {"n": 0, "url": "c"}]"#, "c"),
        (#"[{"n": 5, "url": "a"}, {"n": 5, "url": "b"}]"#, "a"),
        (#"[{"url": "a"}, {"url": "b"}]"#, "a"),
        ("[]", "NULL"),
    ])
    func greatestPicksAMemberByItsNumber(sizes: String, expected: String) throws {
        let value = #"{"from": {"from": "$.sizes", "as": {"greatest": "$.n"}}, "each": "$.url"}"#
        #expect(try text(value, of: #""sizes": \#(sizes)"#) == [expected])
    }

    @Test(arguments: [(#""{\"word\": \"frost\"}""#, "frost"), (#""{\"word\": ""#, "NULL"), (#""7|Thaw""#, "NULL")])
    func jsonReadsWhatATextHolds(content: String, expected: String) throws {
        let value = #"{"from": {"from": "$.content", "as": "json"}, "each": "$.word"}"#
        #expect(try text(value, of: #""content": \#(content)"#) == [expected])
    }
}
