import SocialSync
import SocialSyncTestSupport
import Testing

@Suite struct ChainTests {
    private static let descriptor = """
        {"format": 1, "id": "test", "base_url": "https://api.example",
         "shapes": {"earlier": {"kind": "post", "id": "$.id"},
                    "note": {"extends": "earlier", "quote_of": {"shape": "earlier", "from": "$.trail", "chain": true}}},
         "streams": {"notes": {"type": "collection", "path": "/notes", "shape": "note"}}}
        """

    /// The ids on the way from the listed post down to the root.
    private func path(through trail: [String]) throws -> [String] {
        let reply = Response(json: #"[{"id": "top", "trail": [\#(trail.joined(separator: ","))]}]"#)
        let config = #"{"accounts": {"main": {"provider": "test"}}}"#
        let harness = try Harness(config: config, descriptor: Self.descriptor) { _ in reply }
        try harness.sync()
        return try harness.folder.rows(
            """
            WITH RECURSIVE path (remote_id, next) AS (
              SELECT remote_id, quote_of_id FROM posts WHERE remote_id = 'top'
              UNION ALL SELECT p.remote_id, p.quote_of_id FROM posts p JOIN path ON p.id = next LIMIT 1000)
            SELECT remote_id FROM path
            """)
    }

    @Test func aPostWithNoIDIsNamedAfterTheNextThatHasOne() throws {
        #expect(try path(through: ["{}", "{}", #"{"id": "b"}"#, "{}"]) == ["top", "top/4", "b", "b/2", "b/1"])
    }

    @Test(arguments: [0, 1, 100, 101, 5000])
    func aLongChainKeepsItsRootAndItsLatest(length: Int) throws {
        let ids = (0..<length).map { "p\($0)" }
        let kept = ids.prefix(1) + ids.dropFirst().suffix(99)
        #expect(try path(through: ids.map { #"{"id": "\#($0)"}"# }) == ["top"] + kept.reversed())
    }
}
