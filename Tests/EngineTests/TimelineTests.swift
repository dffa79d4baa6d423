import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct TimelineTests {
    @Test func nothingDueSendsNothingAndNothingNewCostsOneRequest() throws {
        let worker = try Harness(streams: timeline(byCursor, sinceID), handler: Feed((1...5).reversed()).respond)
        try worker.sync()
        #expect(worker.targets == ["/s", "/s?after=4", "/s?after=2"])
        try worker.sync(after: .hours(1))
        #expect(worker.targets == [])
        try worker.force()
        #expect(worker.targets == ["/s?since=5"])
    }

    @Test func anInterruptionLeavesAGapThatClosesAfterTheHead() throws {
        let feed = Feed([100])
        let worker = try Harness(streams: timeline(byCursor, sinceID), handler: feed.respond)
        try worker.sync()
        feed.prepend(106, 105, 104, 103, 102, 101)
        try worker.force(maxRequests: 1)
        #expect(
            try worker.rows("SELECT streams.state, open_gaps FROM streams JOIN walks USING (account, stream)") == [
                "partial|1"
            ])
        feed.prepend(107)
        try worker.sync()
        #expect(worker.targets == ["/s?since=106", "/s?after=105&since=100", "/s?after=103&since=100"])
        #expect(try worker.live == texts(100...107))
        #expect(try worker.states == ["ok"])
    }

    @Test func runsWithRoomForOneRequestStillCloseAGap() throws {
        let worker = try Harness(streams: timeline(byCursor, sinceID), handler: Feed((1...6).reversed()).respond)
        for _ in 1...5 { try worker.sync { $0.maxRequests = 1 } }
        #expect(try worker.live == texts(1...6))
    }

    @Test func anExpiredCursorRestartsItsGap() throws {
        let feed = Feed((1...6).reversed())
        let worker = try Harness(streams: timeline(byCursor), handler: feed.respond)
        try worker.sync { $0.maxRequests = 2 }
        let hasRefused = Shared(false)
        worker.transport.answer { request in
            guard request.url[parameter: "after"] == "3", !hasRefused.value else { return feed.respond(request) }
            hasRefused.value = true
            return Response(status: 400)
        }
        #expect(try worker.sync().exitStatus == 0)
        #expect(worker.targets == ["/s", "/s?after=3", "/s", "/s?after=5", "/s?after=3"])
        #expect(try worker.live == texts(1...6))
    }

    @Test func failingGapsHoldUpNoHeadAndAllRestartInOneRun() throws {
        let feed = Feed([1])
        let worker = try Harness(streams: timeline(byCursor, sinceID), handler: feed.respond)
        try worker.sync()
        worker.transport.answer { $0.url[parameter: "after"] == nil ? feed.respond($0) : Response(status: 403) }
        for top in [4, 7, 10] {
            feed.prepend(top, top - 1, top - 2)
            try worker.force()
        }
        #expect(try worker.live == texts([1, 3, 4, 6, 7, 9, 10]))
        let expired = Shared<Set<String>>(["3", "6", "9"])
        worker.transport.answer { request in
            let isExpired = expired.update { $0.remove(request.url[parameter: "after"] ?? "") != nil }
            return isExpired ? Response(status: 400) : feed.respond(request)
        }
        #expect(try worker.force().exitStatus == 0)
        #expect(try worker.live == texts(1...10))
    }

    @Test func likesNeedNotBeInIDOrder() throws {
        let feed = Feed([900, 7, 800, 6, 700])
        let worker = try Harness(streams: timeline(byCursor), handler: feed.respond)
        try worker.sync()
        feed.prepend(5)
        try worker.force()
        #expect(worker.targets == ["/s", "/s?after=900"])
        #expect(try worker.live.contains("5"))
    }

    @Test(arguments: ["2", #""1h""#]) func anOverlapPicksUpALateArrival(overlap: String) throws {
        let feed = Feed([105, 103])
        let since = #""since": {"param": "since", "from": "$.id", "overlap": \#(overlap)}"#
        let worker = try Harness(streams: timeline(byCursor, since), handler: feed.respond)
        try worker.sync()
        feed.ids.value = [105, 104, 103]
        try worker.force()
        #expect(try worker.live == texts(103...105))
    }

    @Test func bigIDsStayExact() throws {
        let ids = ["9007199254740992", "9007199254740993", "18446744073709551615"]
        let body = #"{"data": [\#(ids.reversed().map { #"{"id": \#($0)}"# }.joined(separator: ","))]}"#
        let paging = #""paging": {"type": "max_id", "param": "max", "inclusive": true}"#
        let worker = try Harness(streams: timeline(paging, sinceID)) {
            Response(json: $0.url.query.isEmpty ? body : #"{"data": []}"#)
        }
        try worker.sync()
        #expect(worker.targets == ["/s", "/s?max=9007199254740991"])
        #expect(try worker.rows("SELECT remote_id FROM posts ORDER BY id DESC") == ids)
        try worker.force()
        #expect(worker.targets == ["/s?since=18446744073709551615"])
    }

    @Test func timesAreComparedAsInstantsAndNeverRunAhead() throws {
        let worker = try Harness(streams: timeline(#""since": {"param": "since", "from": "$.at"}"#)) { _ in
            Response(json: #"{"data": [{"id": 1, "at": "2024-03-01T12:00:00Z"}]}"#)
        }
        try worker.sync()
        worker.answer(#"{"data": [{"id": 2, "at": "2024-03-01T08:00:00-05:00"}]}"#)
        try worker.force()
        #expect(try worker.rows("SELECT created_at FROM posts WHERE remote_id = '2'") == ["2024-03-01T13:00:00Z"])
        worker.answer(#"{"data": [{"id": 3, "at": "2099-01-01T00:00:00Z"}]}"#)
        try worker.force()
        #expect(worker.requests.first?.url[parameter: "since"] == "2024-03-01T13:00:00Z")
        try worker.force()
        #expect(worker.requests.first?.url[parameter: "since"] == "2024-03-01T13:00:00Z")
    }

    @Test func aFollowedLinkGetsTheSinceParameterAndKeepsItsOwnBytes() throws {
        let worker = try Harness(streams: timeline(#""paging": {"type": "link"}"#, sinceID)) { _ in
            Response(json: #"{"data": [{"id": 1}]}"#)
        }
        try worker.sync()
        worker.transport.answer { request in
            request.url.path == "/s"
                ? Response(json: #"{"data": [{"id": 3}]}"#, headers: ["Link": "</t?f[x]=1&d=1%2C2+3>; rel=next"])
                : Response(json: #"{"data": [{"id": 2}, {"id": 1}]}"#)
        }
        try worker.force()
        #expect(worker.targets == ["/s?since=1", "/t?f[x]=1&d=1%2C2+3&since=1"])
    }

    @Test(arguments: [sinceID, #""role": "likes""#]) func aBackfillBoundHoldsUntilItIsRaised(mode: String) throws {
        let feed = Feed((1...20).reversed())
        let worker = try Harness(streams: timeline(byCursor, mode), account: #""backfill": 4"#, handler: feed.respond)
        try worker.sync()
        #expect(try worker.live == texts(17...20))
        #expect(try worker.states == ["ok"])
        // New records are not history, however many there are.
        feed.prepend(27, 26, 25, 24, 23, 22, 21)
        try worker.force()
        #expect(try worker.live.suffix(11) == texts(17...27))
        #expect(try worker.live.count <= 12)
        try worker.configure(account: "")
        try worker.force()
        #expect(try worker.live == texts(1...27))
        #expect(worker.requests.count == 9)
    }

    @Test func aBackfillBoundMayBeADuration() throws {
        let worker = try Harness(streams: timeline(byPage, sinceID), account: #""backfill": "45d""#) { request in
            let page = Int(request.url[parameter: "page"] ?? "") ?? 0
            return Response(json: #"{"data": [{"id": \#(99 - page), "at": "2025-\#(13 - page)-01"}]}"#)
        }
        try worker.sync()
        #expect(try worker.rows("SELECT created_at FROM posts") == ["2025-12-01", "2025-11-01"])
    }

    @Test(arguments: [byPage, #""paging": {"type": "offset", "param": "offset", "total": "$.total"}"#])
    func aDeletionBetweenRunsHidesNothingFromNumberedPages(paging: String) throws {
        let feed = Feed((1...8).reversed())
        let worker = try Harness(streams: timeline(paging, sinceID), handler: feed.respond)
        try worker.sync { $0.maxRequests = 2 }
        feed.remove(8)
        try worker.sync()
        #expect(try worker.live == texts(1...8))
    }

    @Test func aTimelineNeverRemovesAndFullFindsEdits() throws {
        let worker = try Harness(streams: timeline(sinceID)) { _ in
            Response(json: #"{"data": [{"id": 2, "text": "old"}, {"id": 1}]}"#)
        }
        try worker.sync()
        worker.answer(#"{"data": [{"id": 2, "text": "new"}]}"#)
        for _ in 1...2 { try worker.sync { $0.full = true } }
        #expect(worker.targets == ["/s"])
        #expect(try worker.live == ["1", "2"])
        #expect(try worker.rows("SELECT field, old_value FROM revisions") == ["text|old"])
    }

    @Test func coverageBelongsToEachAccount() throws {
        let worker = try Harness(streams: timeline(byCursor), others: ["b"], handler: Feed(1...6).respond)
        try worker.sync { $0.only = ["a"] }
        try worker.sync { $0.only = ["B/S"] }
        #expect(try worker.rows("SELECT account, count(*) FROM timeline GROUP BY 1") == ["a|6", "b|6"])
        #expect(try worker.rows("SELECT count(*) FROM posts") == ["6"])
    }

    @Test func anUpdatedDescriptorKeepsItsCoverage() throws {
        let worker = try Harness(streams: timeline(byCursor, sinceID), handler: Feed((1...9).reversed()).respond)
        try worker.sync()
        try worker.describe(
            streams: timeline(byPage, #""query": {"x": "{vars.x}"}"#), descriptor: #""vars": {"x": {"default": "1"}},"#)
        try worker.force()
        #expect(worker.targets == ["/s?x=1&page=1"])
    }

    @Test func anETagCountsOnceItsWalkIsComplete() throws {
        let feed = Feed((1...4).reversed())
        let worker = try Harness(streams: timeline(byCursor, #""conditional": true"#)) { request in
            request.headers["If-None-Match"] == #"W/"1""#
                ? Response(status: 304)
                : Response(status: 200, headers: ["ETag": #"W/"1""#], body: feed.respond(request).body)
        }
        try worker.sync { $0.maxRequests = 1 }
        try worker.sync()
        #expect(worker.requests.map { $0.headers["If-None-Match"] } == [nil, nil])
        #expect(try worker.force().exitStatus == 0)
        #expect(worker.requests.map { $0.headers["If-None-Match"] } == [#"W/"1""#])
        #expect(try worker.live == texts(1...4))
    }
}
