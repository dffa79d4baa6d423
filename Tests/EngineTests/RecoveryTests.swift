import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// Every run makes progress, and no outage, pause or wrong clock holds a stream for longer than it must.
@Suite struct RecoveryTests {
    private static let blockPage = Response(
        json: "<html>Just a moment</html>", status: 403, headers: ["Content-Type": "text/html"])

    /// Nil for no reply at all.
    private func answer(_ response: Response?, in worker: Harness) {
        worker.transport.answer { _ in
            guard let response else { throw TransportError(.network, "the network is unreachable") }
            return response
        }
    }

    @Test func boundedRunsGetThroughAnOverlapThatIsLongerThanThey() throws {
        let feed = Feed((1...12).reversed())
        let since = #""since": {"param": "since", "from": "$.id", "overlap": 10}"#
        let worker = try Harness(streams: timeline(byCursor, since), handler: feed.respond)
        try worker.sync()
        feed.ids.value = (1...20).reversed()
        let states = try (1...9).map { _ in try worker.force(maxRequests: 2).streams[0].state }
        #expect(states.contains(.ok))
        #expect(try worker.live == texts(1...20))
    }

    @Test(arguments: [1, 2]) func aHeadThatFillsEveryRunDoesNotKeepHistoryFromItsTurn(bound: Int) throws {
        let feed = Feed((1...8).reversed())
        let worker = try Harness(streams: timeline(byCursor, sinceID), handler: feed.respond)
        for round in 1...16 {
            try worker.force(maxRequests: bound)
            if round.isMultiple(of: bound == 1 ? 4 : 1) { feed.ids.update { $0 = (1...$0.count + 3).reversed() } }
        }
        #expect(try worker.live.starts(with: texts(1...8)))
    }

    @Test(arguments: [false, true]) func aStreamIsStaleAfterADayInWhichItGotNoFurther(cursorsExpire: Bool) throws {
        let feed = Feed(1...500)
        let worker = try Harness(streams: collection(byCursor)) { request in
            cursorsExpire && request.url[parameter: "after"] != nil ? Response(status: 400) : feed.respond(request)
        }
        for _ in 1...30 { try worker.sync(after: .hours(1)) { $0.maxRequests = 1 } }
        #expect(try worker.status.state == .partial)
        #expect(try worker.status.isStale == cursorsExpire)
    }

    @Test(arguments: [(blockPage, 60), (Response(status: 503), 60), (nil, 15)] as [(Response?, Int)])
    func aStreamIsBackSoonAfterAnOutageOfAnyLength(response: Response?, minutes: Int) throws {
        let auth = #""auth": [{"type": "token", "headers": {"Key": "{secrets.token}"}}],"#
        let worker = try Harness(
            streams: timeline(), descriptor: auth, account: #""secrets": {"token": "some-key"}"#,
            handler: Feed([]).respond)
        answer(response, in: worker)
        for _ in 1...12 { #expect(try worker.sync(after: .hours(2)).exitStatus == 1) }
        worker.answer(#"{"data": []}"#)
        #expect(try worker.sync(after: .minutes(minutes - 5)).exitStatus == 0)
    }

    @Test(arguments: [blockPage, Response(status: 503), nil])
    func anOutageCostsAWalkNoneOfItsPages(response: Response?) throws {
        let feed = Feed(1...10)
        let worker = try Harness(streams: collection(byCursor), handler: feed.respond)
        try worker.sync { $0.maxRequests = 3 }
        answer(response, in: worker)
        for _ in 1...7 { try worker.force() }
        worker.transport.answer(with: feed.respond)
        try worker.force()
        #expect(worker.targets == ["/s?after=6", "/s?after=8"])
    }

    @Test func aCursorThatAloneKeepsFailingIsGivenUp() throws {
        let worker = try Harness(streams: collection(byCursor), handler: Feed(1...4).respond)
        try worker.sync { $0.maxRequests = 1 }
        let feed = Feed([9, 1, 2, 3, 4])
        worker.transport.answer { $0.url[parameter: "after"] == "2" ? Response(status: 500) : feed.respond($0) }
        #expect(try (1...3).map { _ in try worker.force().exitStatus } == [1, 1, 0])
    }

    @Test(arguments: [false, true]) func aLoginOrForcingAStreamByNameLiftsAPause(byLogin: Bool) throws {
        let rule = #""errors": [{"when": {"status": 402}, "then": "pause", "for": "6h"}],"#
        let worker = try Harness(streams: timeline() + "," + timeline(named: "t"), descriptor: rule) { _ in
            Response(status: 402)
        }
        try worker.sync()
        #expect(try worker.status.nextStep?.contains("--force") == true)
        worker.answer(#"{"data": []}"#)
        if byLogin { try worker.engine().logIn(to: "a", prompter: Visitor()) } else { try worker.force("a/s") }
        try worker.sync()
        #expect(try worker.states == ["ok", "ok"])
    }

    @Test(arguments: [
        (#"{"requests": 1, "per": "15m"}"#, 200),
        (#"{"remaining": "Left", "reset": "Reset", "reset_format": "delay"}"#, 200),
        ("", 429), ("", 500),
    ])
    func noWaitOutlastsItsLengthWhenTheClockIsSetBack(limit: String, status: Int) throws {
        let headers: Headers = status == 429 ? ["Retry-After": "900"] : ["Left": "0", "Reset": "900"]
        let worker = try Harness(streams: timeline(#""every": "5m""#), descriptor: #""rate_limits": [\#(limit)],"#) {
            _ in
            Response(json: #"{"data": []}"#, status: status, headers: headers)
        }
        try worker.sync(after: .days(20))
        worker.answer(#"{"data": []}"#)
        try worker.sync(after: .days(-20))
        // A limit's wait begins afresh, since the provider still counts it.
        #expect(worker.requests.isEmpty == (status != 500))
        try worker.sync(after: .minutes(15))
        #expect(worker.requests.count == 1)
    }

    @Test func aRuleThatSkipsTheIdentityFailsTheStreamsThatNeedIt() throws {
        let streams =
            #""me": {"type": "identity", "path": "/me", "shape": "user"},"# + timeline(#""query": {"of": "{me.id}"}"#)
        let rule = #""errors": [{"when": {"status": 404}, "then": "skip"}],"#
        let worker = try Harness(streams: streams, descriptor: rule) { _ in Response(status: 404) }
        #expect(try worker.sync().streams.map(\.state) == [.failed, .failed])
    }

    @Test func aHostWithManyStreamsLeavesASlotToAnother() throws {
        let feed = Feed(1...20)
        let worker = try Harness(
            streams: collection(byCursor),
            handler: feed.respond)
        let crowd = (1...12).map { #""c\#($0)": {"provider": "test"}"# }.joined(separator: ",")
        try worker.folder.write(
            #"{"http": {"concurrency": 2}, "accounts": {\#(crowd), "a": {"provider": "test", "origin": "http://127.0.0.1:81"}}}"#,
            to: "config.json")
        try worker.sync { $0.maxRequests = 30 }
        #expect(try worker.rows("SELECT count(*) FROM entries WHERE account = 'a'") == ["20"])
    }

    @Test func parentsThatAreSpelledAlikeKeepTheirOwnLists() throws {
        let streams = collection(named: "l") + "," + collection(#""parent": "l", "query": {"of": "{parent.id}"}"#)
        let worker = try Harness(streams: streams) { request in
            let ids = request.url.path == "/l" ? [#"caf\u00e9"#, #"cafe\u0301"#] : [request.url.query]
            return Response(json: #"{"data": [\#(ids.map { #"{"id": "\#($0)"}"# }.joined(separator: ","))]}"#)
        }
        for _ in 1...3 { try worker.force() }
        #expect(try worker.rows("SELECT count(*), count(removed_at) FROM entries WHERE stream = 's'") == ["2|0"])
    }

    @Test(arguments: [sinceID, #""role": "likes""#]) func aPollAsksForLittleAndItsPagesGrow(mode: String) throws {
        let newest = Shared(150)
        let paging =
            #""paging": {"type": "cursor", "param": "after", "next": "$.next", "size": {"param": "n", "first": 10, "most": 100}}"#
        let worker = try Harness(streams: timeline(paging, mode)) { request in
            func number(_ name: String) -> Int? { request.url[parameter: name].flatMap { Int($0) } }
            let rest = (1...newest.value).reversed().filter {
                $0 > number("since") ?? 0 && $0 < number("after") ?? .max
            }
            let page = rest.prefix(number("n") ?? 0)
            let next = page.count < rest.count ? page.last : nil
            let data = page.map { #"{"id": \#($0)}"# }.joined(separator: ",")
            return Response(json: #"{"data": [\#(data)], "next": \#(next.map(String.init) ?? "null")}"#)
        }
        func sizes() throws -> [String?] {
            try worker.force()
            return worker.requests.map { $0.url[parameter: "n"] }
        }
        #expect(try sizes() == ["100", "100"])
        #expect(try sizes() == ["10"])
        newest.value = 300
        #expect(try sizes() == ["10", "30", "90", "100"] + (mode == sinceID ? [] : ["10"]))
        #expect(try worker.live.count == 300)
    }
}
