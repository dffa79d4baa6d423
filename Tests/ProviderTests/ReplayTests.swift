import SocialSync
import SocialSyncAuthoring
import SocialSyncDescriptors
import SocialSyncSupport
import Testing

/// That a replay fails whenever it should, and says where. Each case spoils a good one in one place.
@Suite struct ReplayTests {
    private static let descriptor = """
        {"format": 1, "id": "notes", "base_url": "https://notes.example/v1",
         "auth": [{"type": "token", "headers": {"Authorization": "Bearer {secrets.token}"}}],
         "shapes": {"note": {"kind": "post", "id": "$.id", "text": "$.body", "attributes": {"a": "$.a", "b": "$.b"}}},
         "streams": {"posts": {"type": "timeline", "every": "1h", "path": "/notes", "query": {"n": 2}, "shape": "note",
                               "paging": {"type": "link"}, "since": {"param": "since", "from": "$.id"}},
                     "found": {"type": "collection", "path": "/find", "form": {"q": "a b"}, "shape": "note"}}}
        """
    private static let good = """
        {"format": 1, "account": {"secrets": {"token": "t0ken"}},
         "request_headers": {"Authorization": "Bearer t0ken"}, "runs": [
          {"exchanges": [
            {"request": "GET /v1/notes?n=2", "headers": {"Link": "</v1/older>; rel=next"}, "body": [{"id": 2, "a": 1, "b": 2}]},
            {"request": "GET https://notes.example/v1/older", "body": [{"id": 1, "body": "Frost"}]},
            {"request": "POST /v1/find", "request_body": "q=a+b", "text": "[]"}],
           "expect": {"rows": {"SELECT remote_id, text, attributes FROM posts ORDER BY 1": [
             [1, "Frost", null], ["2", null, {"b": 2, "a": 1}]]}}},
          {"after": "10m"},
          {"after": "1h", "exchanges": [{"request": "GET /v1/notes?since=2&n=*", "status": 404, "body": {"error": "Gone"}}],
           "expect": {"streams": {"posts": {"state": "failed", "error": "Gone"}}}}]}
        """

    private func play(_ replay: String) throws -> ReplayResult {
        let source = Source(file: "notes.json", bytes: Self.descriptor.bytes)
        let descriptor = try Descriptor.read(source, auth: AuthSchemes.builtIn)
        return try ReplayResult(playing: Source(file: "r.json", bytes: replay.bytes), of: descriptor)
    }

    @Test func aStreamIsExercisedOnlyIfItBringsARecord() throws {
        let result = try play(Self.good)
        #expect(result.problems == [])
        #expect(result.requests == 4 && result.exercised == ["posts"])
    }

    @Test(arguments: [
        ("notes?n=2", "notes?n=3", 4, "the parameter 'n' is '2', not '3'"),
        ("notes?n=2", "notes", 4, "the parameter 'n' is extra"),
        ("notes?n=2", "notes?n=2&m=*", 4, "the parameter 'm' is missing"),
        ("GET /v1/notes?n=2", "GET /v1/other", 3, "unexpected request: GET https://notes.example/v1/notes?n=2"),
        ("POST /v1/find", "GET /v1/find", 6, "the method is POST"),
        ("https://notes.example", "https://other.example", 5, "it goes to https://notes.example"),
        ("q=a+b", "q=a", 6, "the form field 'q' is 'a b', not 'a'"),
        (#""request_body": "q=a+b","#, "", 6, "the body is 'q=a%20b'"),
        (#""Bearer t0ken""#, "null", 4, "the header 'Authorization' is extra"),
        (#""secrets": {"token": "t0ken"}"#, "", 4, "the header 'Authorization' is missing"),
        ("rel=next", "rel=prev", 5, "this request was never sent"),
        (#""10m""#, #""10m", "force": true"#, 9, "unexpected request"),
        (#"[1, "Frost", null]"#, #"[1, "Thaw", null]"#, 8, #"the row is ["1","Frost",null]"#),
        (#"[1, "Frost", null]"#, #"[1, "Frost"]"#, 8, "the row is"),
        (#"[1, "Frost", null]"#, #"[1, "Frost", ""]"#, 8, "the row is"),
        (#"{"b": 2, "a": 1}"#, #"{"b": 2}"#, 8, "the row is"),
        (#"[1, "Frost", null], "#, "", 7, "it gives 2 rows, not 1"),
        ("SELECT remote_id, text, attributes FROM posts ORDER BY 1", "DELETE FROM posts", 7, "more than read"),
        (#""Frost"}]"#, #""Frost"}, {"body": "no id"}]"#, 3, "there are 1 rejects, not 0"),
        (#""text": "[]""#, #""status": 404"#, 3, "'found' is failed, not ok"),
        (#""state": "failed""#, #""state": "waiting""#, 11, "'posts' is failed, not waiting"),
        (#""failed", "error": "Gone""#, #""failed", "error": "Lost""#, 11, "does not contain 'Lost'"),
        (#""expect": {"streams""#, #""expect": {"warnings": "odd", "streams""#, 11, "no such warning"),
    ])
    func aDifferenceFailsItAtItsLine(right: String, wrong: String, line: Int, says: String) throws {
        let result = try play(Self.good.replacing(right, with: wrong))
        #expect(result.isValid && result.exercised == [])
        #expect(result.problems.contains { $0.line == line && $0.message.contains(says) }, "\(result.problems)")
    }

    @Test(arguments: [
        (#""runs": []"#, "expects nothing"), (#""runs": [{"expect": {"rows": {}}}]"#, "expects nothing"),
        (#""runs": [{"exchanges": {"request": "/v1/notes"}}]"#, "expected a method and a path"),
        (#""runs": [{"exchanges": {"request": "GET /", "body": 1, "text": ""}}]"#, "either 'body' or 'text'"),
        (#""runs": [{"expect": {"streams": {"post": {"state": "ok"}}}}]"#, "Did you mean 'posts'?"),
        (#""runs": [{"expcet": {}}]"#, "Did you mean 'expect'?"),
        (#""account": {"provider": "notes"}"#, "the descriptor that is being tested"),
        (#""account": {"secrets": {"token": {"env": "TOKEN"}}}"#, "looks nothing up"),
        (#""account": {"auth": {"command": ["true"]}}"#, "runs no program"),
    ])
    func aFileWithAMistakeIsNotRun(members: String, says: String) throws {
        let result = try play(#"{"format": 1, \#(members)}"#)
        #expect(!result.isValid && result.requests == 0)
        #expect(result.problems.contains { $0.message.contains(says) }, "\(result.problems)")
    }
}
