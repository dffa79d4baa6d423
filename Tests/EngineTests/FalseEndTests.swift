import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// Replies that say that a list has ended, where the worker can know better.
@Suite struct FalseEndTests {
    private static let lastPage = Response(json: #"{"data": []}"#)

    @Test(arguments: [timeline(byCursor, sinceID), collection(byCursor)])
    func anEmptyAnswerToADeadCursorIsNotTheEnd(stream: String) throws {
        let feed = Feed((1...8).reversed())
        let worker = try Harness(streams: stream, handler: feed.respond)
        try worker.sync { $0.maxRequests = 2 }
        let deadAnswers = Shared(2)
        worker.transport.answer { request in
            guard request.url[parameter: "after"] != nil, deadAnswers.value > 0 else { return feed.respond(request) }
            deadAnswers.value -= 1
            return Self.lastPage
        }
        try worker.sync()
        #expect(try worker.live == texts(1...8))
    }

    @Test(arguments: [("end", []), ("empty", ["1", "2"])] as [(String, [String])])
    func aCapEndsAWalkAndRemovesNothing(action: String, removed: [String]) throws {
        let feed = Feed([4, 3, 2, 1])
        let rule = #""errors": [{"when": {"status": 422}, "then": "\#(action)"}]"#
        let worker = try Harness(streams: collection(byPage, rule)) { request in
            request.url[parameter: "page"] == "3" ? Response(status: 422) : feed.respond(request)
        }
        try worker.sync()
        feed.prepend(6, 5)
        for _ in 1...3 { #expect(try worker.force().streams.map(\.state) == [.ok]) }
        #expect(worker.requests.count == 3)
        #expect(try worker.removed == removed)
        #expect(try worker.live.suffix(2) == ["5", "6"])
    }

    @Test func aTrueEndAtAStoredCursorCostsOnePageMore() throws {
        let worker = try Harness(streams: collection(byCursor)) { request in
            let page = Int(request.url[parameter: "after"] ?? "0") ?? 0
            return page == 3 ? Self.lastPage : Response(json: #"{"data": [{"id": \#(page)}], "next": "\#(page + 1)"}"#)
        }
        try worker.sync { $0.maxRequests = 3 }
        #expect(try worker.sync().streams.map(\.state) == [.ok])
        #expect(worker.targets == ["/s?after=3", "/s?after=2", "/s?after=3"])
    }

    @Test(arguments: [false, true]) func aPollThatEndsAboveTheStoredRecordsIsToldOfAndMended(isMetered: Bool) throws {
        let feed = Feed([2, 1])
        let setup = #""setup": {"metered": \#(isMetered)},"#
        let worker = try Harness(streams: timeline(byCursor), descriptor: setup, handler: feed.respond)
        try worker.sync()
        feed.ids.value = (11...20).reversed()
        try worker.force()
        #expect(try worker.status.warnings.first?.hasPrefix("The list ended before it reached") == true)
        feed.ids.value = (1...20).reversed()
        try worker.sync(after: .days(1))
        #expect(try worker.live.count == (isMetered ? 12 : 20))
        #expect(try worker.status.warnings.isEmpty != isMetered)
    }

    @Test func aListThatStaysCutOffIsTakenAsCappedInTheEnd() throws {
        let feed = Feed([2, 1])
        let worker = try Harness(streams: timeline(byCursor), handler: feed.respond)
        try worker.sync()
        feed.ids.value = (11...20).reversed()
        let requests = try (1...14).map { _ in try worker.sync(after: .days(1)).streams[0].requests }
        #expect(requests.count { $0 > 1 } == 4)
        #expect(try worker.status.warnings == [])
    }

    @Test(arguments: [timeline(), collection()]) func noContentIsNothingNewAndRemovesNothing(stream: String) throws {
        let worker = try Harness(streams: stream, handler: Feed([1]).respond)
        try worker.sync()
        worker.answer("", status: 204)
        for _ in 1...3 { #expect(try worker.force().streams.map(\.requests) == [1]) }
        #expect(try worker.states == ["ok"])
        #expect(try worker.live == ["1"])
    }

    @Test func aListThatGoesRoundUnderNewCursorsIsALoop() throws {
        let worker = try Harness(streams: collection(byCursor)) { request in
            let page = Int(request.url[parameter: "after"] ?? "0") ?? 0
            return Response(json: #"{"data": [{"id": \#(page % 3)}], "next": "\#(page + 1)"}"#)
        }
        try worker.sync { $0.maxRequests = 100 }
        #expect(try worker.lastError.contains("loop"))
    }
}
