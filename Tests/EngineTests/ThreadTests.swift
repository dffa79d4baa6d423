import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// Context streams: which threads are asked for, and what is kept of them.
@Suite struct ThreadTests {
    private static let shape = """
        "post": {"extends": "note", "reply_to_remote_id": "$.to", "reply_count": "$.replies"},
        """
    private static let posts = #"""
        [{"id": 3, "text": "Quiet", "replies": 0}, {"id": 2, "text": "An answer", "to": 20, "topic": "b"},
         {"id": 1, "text": "A question, in full", "replies": 1, "tags": ["birds"], "topic": "a"}]
        """#
    private static let tree = #"""
        {"thread": {"post": {"id": 1, "text": "A question"}, "replies": [
          {"post": {"id": 10, "text": "Wrens", "to": 1}, "replies": [{"post": {"id": 11, "text": "No", "to": 10}}]}]}}
        """#

    private let replies = Shared([
        "/posts": Self.posts, "/comments": "[]", "/thread/1": Self.tree,
        "/thread/2": #"{"thread": {"post": {"id": 20, "text": "The start"}}}"#,
    ])

    private func harness(
        _ keys: String = #""parent": "posts", "path": "/thread/{parent.id}""#, streams: String = #"["threads"]"#
    ) throws -> Harness {
        let described = """
            "posts": {"type": "timeline", "every": "15m", "path": "/posts", "shape": "post"},
            "comments": {"extends": "posts", "path": "/comments"},
            "threads": {"type": "context", "default": false, "records": "$.thread..post", "shape": "post", \(keys)}
            """
        return try Harness(streams: described, shapes: Self.shape, account: #""streams": \#(streams)"#) { [replies] in
            guard let json = replies.value[$0.url.path] else { return Response(json: "{}", status: 404) }
            return Response(json: json)
        }
    }

    private func threads(of worker: Harness) -> [String] { worker.targets.filter { $0.hasPrefix("/thread") }.sorted() }

    @Test func turningItOnCoversTheStoredHistoryButNoQuietPost() throws {
        let worker = try harness(streams: #"["posts"]"#)
        try worker.sync()
        try worker.configure(account: #""streams": ["posts", "threads"]"#)
        #expect(try worker.sync(after: .minutes(1)).exitStatus == 0)
        #expect(worker.targets.sorted() == ["/thread/1", "/thread/2"])
        let unlisted = "SELECT remote_id, text FROM posts WHERE id NOT IN (SELECT post_id FROM entries) ORDER BY 1"
        #expect(try worker.rows(unlisted) == ["10|Wrens", "11|No", "20|The start"])
        #expect(try worker.rows("SELECT count(*) FROM posts_fts('wrens')") == ["1"])
        let status = try worker.status
        #expect(status.state == .ok && status.entries == nil && !status.isUnhealthy)
    }

    @Test func aThreadIsAskedForAgainOnlyWhenItsCountChanges() throws {
        let worker = try harness()
        try worker.sync()
        try worker.sync(after: .days(3))
        #expect(worker.targets == ["/posts"])
        replies.update { $0["/posts"] = Self.posts.replacing(#""replies": 1"#, with: #""replies": 2"#) }
        try worker.sync(after: .hours(1))
        #expect(worker.targets == ["/posts", "/thread/1"])
    }

    @Test func aContextCopyLeavesAFullOneAsItIs() throws {
        let worker = try harness()
        try worker.sync()
        let own = "SELECT text, reply_count, (SELECT tag FROM tags), seen_in_full FROM posts WHERE remote_id = '1'"
        #expect(try worker.rows(own) == ["A question, in full|1|birds|1"])
        #expect(try worker.rows("SELECT count(*) FROM revisions") == ["0"])
    }

    @Test func thePathAndVersionMayReadThePostOfAnyParent() throws {
        replies.update {
            $0["/comments"] = #"[{"id": 4, "to": 20, "topic": "c", "size": 1}, {"id": 2, "to": 20, "topic": "b"}]"#
            $0["/thread"] = Self.tree
        }
        let worker = try harness(
            #""parent": ["posts", "comments"], "path": "/thread?t={$.topic}", "version": "$.size""#)
        try worker.sync()
        #expect(threads(of: worker) == ["/thread?t=a", "/thread?t=b", "/thread?t=c"])
        replies.update { $0["/comments"] = #"[{"id": 4, "to": 20, "topic": "c", "size": 2}]"# }
        try worker.sync(after: .hours(1))
        #expect(threads(of: worker) == ["/thread?t=c"])
    }

    @Test func aThreadThatFailsIsAskedForAgainAndHoldsUpNoOther() throws {
        let second = replies.update { $0.removeValue(forKey: "/thread/2") }
        let worker = try harness()
        #expect(try worker.sync().exitStatus == 1)
        #expect(threads(of: worker) == ["/thread/1", "/thread/2"])
        replies.update { $0["/thread/2"] = second }
        #expect(try worker.sync(after: .hours(1)).exitStatus == 0)
        #expect(threads(of: worker) == ["/thread/2"])
    }

    @Test(arguments: [
        (#""path": "/t""#, "needs a 'parent'"),
        (#""path": "/t", "parent": "posts", "paging": {"type": "link"}"#, "a thread is one reply"),
        (#""path": "/t", "parent": "threads""#, "cannot be a parent"),
    ])
    func aWrongContextStreamIsRefused(keys: String, complaint: String) {
        let error = #expect(throws: (any Error).self) { try harness(keys).sync() }
        #expect("\(error as Any)".contains(complaint))
    }
}
