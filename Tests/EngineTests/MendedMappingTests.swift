import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// A changed descriptor writes no revision, and an edit that comes with it still does.
@Suite struct MendedMappingTests {
    private static let stream = #""s": {"type": "timeline", "path": "/s", "records": "$.data", "shape": "post"}"#
    private static let plain = #""text": "$.text""#
    private static let withLink = #""text": "{$.text} {$.link}""#
    private static let fromPage =
        #""text": {"from": "$.id", "lookup": {"in": "$.bodies", "by": "$.id"}, "each": "$.text"}"#

    /// Syncs a record with each text in turn, by the shape's keys beside it. Its likes rise each time.
    private func revisions(_ steps: (keys: String, text: String)..., body: [String] = ["", ""]) throws -> [String] {
        let worker = try Harness(streams: Self.stream, handler: Feed([]).respond)
        for (index, step) in steps.enumerated() {
            try worker.describe(streams: Self.stream, shapes: #""post": {"extends": "note", \#(step.keys)},"#)
            worker.answer(
                """
                {"data": [{"id": 1, "text": "\(step.text)", "link": "example.org", "nick": "wren", "likes": \(index)}],
                 "bodies": [{"id": 1, "text": "\(body[index])"}]}
                """)
            #expect(try worker.force().exitStatus == 0)
        }
        return try worker.rows("SELECT old_value FROM revisions")
    }

    @Test(arguments: ["", #", "raw": false"#])
    func onlyAnEditMakesARevision(raw: String) throws {
        #expect(try revisions((Self.plain + raw, "Wrens"), (Self.withLink + raw, "Wrens")) == [])
        #expect(try revisions((Self.plain + raw, "Wrens"), (Self.withLink + raw, "Wrens sing")) == ["Wrens"])
        #expect(try revisions((Self.plain + raw, "Wrens"), (Self.plain + raw, "")) == ["Wrens"])
    }

    @Test func withNoRawTheOldTextIsAlsoFoundInHTML() throws {
        let old = #""raw": false, "text": {"from": "$.text", "as": "html_text"}"#
        #expect(try revisions((old, "<p>Wrens</p>"), (#""raw": false, "text": "$.link""#, "<p>Wrens</p>")) == [])
    }

    @Test func withNoRawAnotherColumnsValueHidesNoEdit() throws {
        let keys = #""raw": false, "text": "$.text", "title": "$.nick""#
        #expect(try revisions((keys, "wren"), (keys, "Jenny")) == ["wren"])
    }

    @Test func textFromThePageIsToldApartToo() throws {
        #expect(try revisions((Self.plain, "Wre…"), (Self.fromPage, "Wre…"), body: ["Wrens", "Wrens"]) == [])
        #expect(try revisions((Self.fromPage, ""), (Self.fromPage, ""), body: ["Wrens", "Robins"]) == ["Wrens"])
    }
}
