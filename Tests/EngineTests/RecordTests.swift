import SocialSync
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct RecordTests {
    private func worker(storing records: String, streams: String = timeline(), shapes: String = "") throws -> Harness {
        let worker = try Harness(streams: streams, shapes: shapes) { _ in Response(json: #"{"data": [\#(records)]}"#) }
        try worker.sync()
        return worker
    }

    @Test func oddTextIsStoredWhole() throws {
        let worker = try worker(
            storing: #"{"id": 1, "text": "hi \ud83d"}, {"id": 2, "text": "a\u0000b"}, {"id": 3, "text": "'); --"}"#)
        #expect(try worker.rows("SELECT text FROM posts") == ["hi \u{FFFD}", "a\0b", "'); --"])
        #expect(try worker.rows("SELECT raw FROM posts WHERE id = 1") == [#"{"id": 1, "text": "hi \ud83d"}"#])
    }

    @Test func aRecordWithNoIDIsRejectedOnceAndThePageGoesOn() throws {
        let worker = try worker(storing: #"{"id": 1, "author": {"id": 9}}, {"id": 2, "author": null}, {"text": "?"}"#)
        #expect(try worker.force().exitStatus == 0)
        #expect(try worker.rows("SELECT author_id IS NULL FROM posts") == ["0", "1"])
        #expect(try worker.rows("SELECT reason, raw FROM rejects") == [#"shape 'note' found no id|{"text": "?"}"#])
    }

    @Test func aPageOfSeveralRejectsFailsTheStream() throws {
        let worker = try worker(storing: #"{"key": 1}, {"key": 2}"#)
        #expect(try worker.states == ["failed"])
        #expect(try worker.rows("SELECT count(*) FROM rejects") == ["2"])
    }

    @Test func aFullCopyReplacesAndASparseOneOnlyFills() throws {
        let me = #""me": {"type": "identity", "path": "/me", "shape": "user"},"#
        let profile = Shared(#"{"id": 9, "handle": "wren", "followers": 5}"#)
        let worker = try Harness(streams: me + timeline()) { request in
            Response(
                json: request.url.path == "/me"
                    ? profile.value : #"{"data": [{"id": 1, "author": {"id": 9, "handle": "old", "bio": "Birds"}}]}"#)
        }
        try worker.sync()
        let first = try worker.rows("SELECT handle, bio, updated_at, raw FROM people")
        #expect(first.first?.hasPrefix("wren|Birds|") == true)
        try worker.sync(after: .days(1))
        #expect(try worker.rows("SELECT handle, bio, updated_at, raw FROM people") == first)
        #expect(try worker.rows("SELECT count(*) FROM revisions") == ["0"])
        profile.value = #"{"id": 9, "handle": "alder", "followers": 6}"#
        try worker.sync(after: .days(1))
        #expect(try worker.rows("SELECT handle, bio FROM people") == ["alder|NULL"])
        #expect(try worker.rows("SELECT field, old_value FROM revisions") == ["handle|wren", "bio|Birds"])
        #expect(try worker.rows("SELECT day, value FROM counts") == ["2026-01-02|5", "2026-01-04|6"])
    }

    @Test func aQuotedCopyBecomesTheFullRecordWithoutARevision() throws {
        let worker = try worker(
            storing:
                #"{"id": 2, "quote": {"id": 1, "text": "Cut…", "tags": ["a"]}}, {"id": 1, "text": "Whole", "tags": ["B"]}"#
        )
        #expect(try worker.rows("SELECT q.text FROM posts p JOIN posts q ON q.id = p.quote_of_id") == ["Whole"])
        #expect(try worker.rows("SELECT tag FROM tags") == ["b"])
        #expect(try worker.rows("SELECT count(*) FROM revisions") == ["0"])
    }

    @Test func aPostMayQuoteItself() throws {
        let worker = try worker(storing: #"{"id": 1, "text": "Whole", "quote": {"id": 1}}"#)
        #expect(try worker.rows("SELECT text, quote_of_id = id FROM posts") == ["Whole|1"])
    }

    @Test func theSearchIndexCatchesUpOnTheNextRunEvenAnIdleOne() throws {
        let worker = try worker(storing: #"{"id": 1, "text": "Café"}, {"id": 2, "text": "tea"}"#)
        try worker.execute("DELETE FROM posts_fts WHERE rowid = 2")
        try worker.sync()
        #expect(worker.requests.isEmpty)
        #expect(try worker.rows("SELECT rowid FROM posts_fts('cafe OR tea')") == ["1", "2"])
    }

    @Test func aLongBackfillIsIndexedAsItGoes() throws {
        let streams = timeline(#""paging": {"type": "page", "param": "n"}"#)
        let worker = try Harness(streams: streams, handler: Feed([]).respond)
        let (batch, indexedBeforeTheEnd) = (SearchIndex.batchSize, Shared<[String]>([]))
        worker.transport.answer { [folder = worker.folder] request in
            let ids: [Int] = ["1": Array(1...batch), "2": [0]][request.url[parameter: "n"]] ?? []
            if ids.isEmpty { indexedBeforeTheEnd.value = (try? folder.rows("SELECT count(*) FROM posts_fts")) ?? [] }
            let records = ids.map { #"{"id": \#($0)}"# }.joined(separator: ",")
            return Response(json: #"{"data": [\#(records)]}"#)
        }
        try worker.sync()
        #expect(indexedBeforeTheEnd.value == ["\(batch)"])
        #expect(try worker.rows("SELECT count(*) FROM posts_fts") == ["\(batch + 1)"])
    }
}
