import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncMapping
import SocialSyncSupport
import Testing

@testable import SocialSync

/// A descriptor with these keys, for tests of the rules that need no engine.
func descriptor(stream keys: String = "", top: String = "") throws -> Descriptor {
    let text = """
        {"format": 1, "id": "test", "base_url": "http://127.0.0.1", \(top)
         "shapes": {"note": {"kind": "post", "id": "$.id"}}, "streams": {\(timeline(keys))}}
        """
    return try Descriptor.read(Source(file: "test.json", bytes: text.bytes), auth: AuthSchemes.builtIn)
}

@Suite struct PagerTests {
    private static let cursor = #""type": "cursor", "param": "p", "next": "$.next", "more": "$.more""#
    private static let page = #""type": "page", "param": "p", "pages": "$.pages", "total": "$.total""#
    private static let offset = #""type": "offset", "param": "p", "total": "$.total""#
    private static let maxID = #""type": "max_id", "param": "p""#

    /// Each reply is its ids, then a bar and any other members. Returns what each came to.
    private func steps(_ paging: String, _ replies: [String], pager: inout Pager) throws -> [String] {
        let descriptor = try descriptor(stream: #""paging": {\#(paging)}"#)
        let stream = descriptor.streams[0]
        return try replies.map { reply in
            let (ids, rest) = reply.cut(at: "|")
            let records = ids.split(separator: " ").map { #"{"id": "\#($0)"}"# }.joined(separator: ",")
            let body = try JSONNode(parsing: #"{"data": [\#(records)], \#(rest ?? "")}"#.bytes, relaxed: true)
            let page = try Page(
                stream, shapes: descriptor.shapes, in: Scope(variables: [:], page: body), date: .distantFuture)
            switch pager.advance(past: page, paging: stream.paging) {
            case .more: return pager.position ?? "top"
            case .back: return "back to \(pager.position ?? "top")"
            case .end: return "end"
            case .broken(let reason): return reason.contains("loop") ? "loop" : "cut"
            case .tooManyEmptyPages: return "empty"
            }
        }
    }

    @Test(
        arguments: [
            (cursor, [#"1|"next": "A""#, #"|"next": "B""#, "2"], ["A", "B", "end"]),
            (cursor, [#"1|"next": "A", "more": false"#], ["end"]),
            (cursor, [#"1|"more": true"#], ["cut"]),
            (cursor, [#"1|"next": "A""#, #"2|"next": "A""#], ["A", "loop"]),
            (cursor, [#"1|"next": "A""#, #"2|"next": "B""#, #"3|"next": "A""#], ["A", "B", "loop"]),
            (page, ["1 2", "3", ""], ["2", "3", "end"]),
            (page, [#"|"pages": 2"#, #"1|"pages": 2"#], ["2", "end"]),
            (page, ["1", "1", "1", "1"], ["2", "3", "4", "loop"]),
            (page, [#"1 2|"total": 9"#, #"3 4|"total": 9"#, #"8 9|"total": 6"#], ["2", "3", "back to 1"]),
            (offset, ["1 2", "3", ""], ["2", "3", "end"]),
            (offset, [#"1 2|"total": 6"#, #"4 5|"total": 5"#], ["2", "back to 1"]),
            (offset + #", "step": 5"#, [#"1|"total": 7"#, #"|"total": 7"#], ["5", "end"]),
            (maxID, ["9 8", "7", ""], ["8", "7", "end"]),
            (maxID + #", "inclusive": true"#, ["101 100", "0"], ["99", "end"]),
            (maxID + #", "inclusive": true"#, ["c b", "b"], ["b", "end"]),
            (maxID + #", "ties": true"#, ["9 8", "8", "7"], ["9", "8", "7"]),
        ] as [(String, [String], [String])])
    func eachPageLeadsToTheNextPositionOrAnEnd(paging: String, replies: [String], expected: [String]) throws {
        var pager = Pager()
        #expect(try steps(paging, replies, pager: &pager) == expected)
    }

    @Test func aLoopLongerThanItsMemoryIsFoundAllTheSame() throws {
        var pager = Pager()
        let replies = (0..<400).map { #"\#($0)|"next": "c\#($0 % 100)""# }
        let first = try steps(Self.cursor, replies, pager: &pager).firstIndex(of: "loop")
        #expect(try #require(first) >= 100)
    }

    @Test func aWalkThatIsBlindToShiftsStepsBackOnceForEachPosition() throws {
        let keys = #""type": "page", "param": "p""#
        let paging = try descriptor(stream: #""paging": {\#(keys)}"#).streams[0].paging
        var pager = Pager()
        _ = try steps(keys, ["1", "2"], pager: &pager)
        pager.prepareToResume(paging: paging)
        #expect(pager.position == "2")
        _ = try steps(keys, ["2"], pager: &pager)
        pager.prepareToResume(paging: paging)
        #expect(pager.position == "3")
    }
}
