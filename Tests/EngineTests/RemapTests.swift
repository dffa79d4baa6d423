import SocialSync
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// Mapping stored `raw` again, after the shape `post` has been mended.
@Suite struct RemapTests {
    private static let stream = """
        "s": {"type": "timeline", "path": "/s", "records": "$.data", "entry": {"attributes": {"pin": "$.pin"}},
              "shape": [{"when": {"$.shared": true}, "shape": "share"}, {"shape": "post", "from": "$.post"}]}
        """
    private static let gallery = #""media": {"from": "$.gallery", "url": "$.url"}"#
    private static let reply = #"""
        {"places": [{"id": 7, "name": "The weir"}], "data": [
          {"shared": true, "id": 5, "post": {"id": 4, "text": "Robins", "gallery": [{"url": "d"}]}},
          {"pin": true, "post": {"id": 2, "text": "Wrens", "more": "singing", "place": 7, "likes": 3, "made": "2025-05-01",
            "gallery": [{"url": "b"}, {"url": "a"}], "author": {"id": "ann", "bio": "Old"},
            "answered": {"id": 3, "text": "Herons"}, "quote": {"id": 1, "gallery": [{"url": "c"}]}}}]}
        """#

    private static func shapes(_ keys: String) -> String {
        """
        "share": {"kind": "post", "id": "$.id", "repost_of": {"shape": "post", "from": "$.post"}},
        "base": {"extends": "note", "quote_of": {"shape": "post", "from": "$.quote"}},
        "post": {"extends": "base", \(keys)},
        """
    }

    private func synced(with keys: String = #""lang": "en""#, others: [String] = []) throws -> Harness {
        let worker = try Harness(
            streams: Self.stream, shapes: Self.shapes(keys), account: #""network": "NAME""#, others: others
        ) { _ in Response(json: Self.reply) }
        #expect(try worker.sync().exitStatus == 0)
        return worker
    }

    /// Returns how many rows changed.
    @discardableResult
    private func remap(_ worker: Harness, with keys: String, accounts: [String] = [], isDryRun: Bool = false) throws
        -> Int
    {
        try worker.describe(streams: Self.stream, shapes: Self.shapes(keys))
        worker.transport.clear()
        worker.clock.advance(by: .days(2))
        let remap = try Remap(config: worker.engine().config, accounts: accounts, isDryRun: isDryRun)
        let tallies = try #require(try remap.perform(now: worker.clock.now, patience: .zero))
        #expect(worker.requests.isEmpty)
        #expect(tallies.values.allSatisfy { $0.unmatched == 0 })
        return tallies.values.map(\.changed).reduce(0, +)
    }

    @Test func lostMediaComeBackOnListedAndNestedRowsOnce() throws {
        let worker = try synced()
        let media = "SELECT remote_id, m.url FROM media m JOIN posts p ON p.id = post_id ORDER BY 1, m.rowid"
        #expect(try remap(worker, with: Self.gallery, isDryRun: true) == 3)
        #expect(try worker.rows(media) == [])
        #expect(try remap(worker, with: Self.gallery) == 3)
        #expect(try worker.rows(media) == ["1|c", "2|b", "2|a", "4|d"])
        #expect(try remap(worker, with: Self.gallery) == 0)
        #expect(try worker.rows("SELECT remote_id FROM posts WHERE seen_in_full ORDER BY 1") == ["2", "5"])
    }

    @Test func anUnchangedDescriptorChangesNothing() throws {
        #expect(try remap(synced(with: Self.gallery), with: Self.gallery) == 0)
    }

    @Test func newTextIsSearchedAndIsNoRevisionNowOrLater() throws {
        let worker = try synced()
        try remap(worker, with: #""text": "{$.text} {$.more}", "counts": {"likes": "$.likes"}, "created_at": "$.made""#)
        #expect(try worker.rows("SELECT text FROM posts_fts('singing')") == ["Wrens singing"])
        #expect(try worker.rows("SELECT at, attributes FROM entries WHERE key = '2'") == [#"2025-05-01|{"pin":true}"#])
        #expect(try worker.rows("SELECT count(*) FROM counts") == ["0"])
        try worker.force()
        #expect(try worker.rows("SELECT count(*) FROM revisions") == ["0"])
        #expect(try worker.rows("SELECT value FROM counts") == ["3"])
    }

    @Test func whatOnlyThePageToldStays() throws {
        let place = #"{"from": "$.place", "lookup": {"in": "$.places", "by": "$.id"}, "each": "$.name"}"#
        let kept = #""title": \#(place), "tags": \#(place), "url": "{page.places[0].id}""#
        let worker = try synced(with: kept + #", "attributes": {"place": \#(place)}"#)
        try remap(worker, with: kept + #", "attributes": {"place": \#(place), "more": "$.more"}"#)
        #expect(
            try worker.rows("SELECT title, url, (SELECT tag FROM tags), attributes FROM posts WHERE remote_id = '2'")
                == [#"The weir|7|the weir|{"place":"The weir","more":"singing"}"#])
    }

    @Test func onlyAFullRowLosesAValue() throws {
        let worker = try synced()
        try remap(worker, with: #""text": "$.absent""#)
        #expect(try worker.rows("SELECT remote_id, text FROM posts WHERE text NOTNULL") == ["4|Robins"])
    }

    @Test func aValueThatAnotherCopyFilledInStays() throws {
        let worker = try synced(with: #""title": "$.title""#)
        worker.answer(#"{"data": [{"post": {"id": 9, "quote": {"id": 2, "title": "Dawn chorus"}}}]}"#)
        try worker.force()
        try remap(worker, with: #""title": "$.title", \#(Self.gallery)"#)
        #expect(try worker.rows("SELECT title FROM posts WHERE remote_id = '2'") == ["Dawn chorus"])
    }

    @Test func aNewlyNestedRecordIsAddedAndAnOldCopyUndoesNothing() throws {
        let worker = try synced()
        worker.answer(#"{"data": [{"post": {"id": 9, "author": {"id": "ann", "bio": "New"}}}]}"#)
        try worker.force()
        try remap(worker, with: #""repost_of": {"shape": "post", "from": "$.answered"}"#)
        let linked = "SELECT o.text FROM posts p JOIN posts o ON o.id = p.repost_of_id WHERE p.remote_id = '2'"
        #expect(try worker.rows(linked) == ["Herons"])
        #expect(try worker.rows("SELECT bio FROM people") == ["New"])
    }

    @Test func whatWasDeletedStaysDeleted() throws {
        let worker = try synced()
        try worker.execute("DELETE FROM people; UPDATE posts SET deleted_at = '2026-01-03' WHERE remote_id = '2'")
        try remap(worker, with: Self.gallery + #", "deleted_when": {"$.text": "Robins"}"#)
        #expect(try worker.rows("SELECT count(*) FROM people") == ["0"])
        #expect(
            try worker.rows("SELECT text, deleted_at FROM posts WHERE deleted_at NOTNULL ORDER BY 1")
                == ["Robins|2026-01-02T09:30:00Z", "Wrens|2026-01-03"])
    }

    @Test func onlyTheNamedAccountsAreMapped() throws {
        let worker = try synced(others: ["b"])
        try remap(worker, with: Self.gallery, accounts: ["b"])
        #expect(try worker.rows("SELECT DISTINCT network FROM posts p JOIN media ON post_id = p.id") == ["b"])
    }

    @Test func itGivesUpWhileASyncHoldsTheLock() throws {
        let worker = try synced()
        let config = try worker.engine().config
        let sync = try #require(try Store.lockingForSync(path: config.database))
        let remap = try Remap(config: config, accounts: [], isDryRun: false)
        #expect(try withExtendedLifetime(sync) { try remap.perform(now: worker.clock.now, patience: .zero) } == nil)
    }
}
