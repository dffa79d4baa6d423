import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct BadReplyTests {
    @Test(arguments: [
        ("<html>Maintenance</html>", "HTML", 5), (#"{"error":"busy"}"#, "is missing", 5),
        (#"{"data": [{"id": 9"#, "not whole JSON", 5),
        ("", "is empty", 5), (#"{"data": {"id": 9}}"#, "not a list", 5), (#"{"data": null}"#, "is missing", 5),
        (String(repeating: "[", count: 300), "256 deep", 1),
    ])
    func aBadBodyFailsItsOwnStreamAndChangesNothing(body: String, error: String, requests: Int) throws {
        let feed = Feed([1])
        let worker = try Harness(streams: collection() + "," + timeline(named: "t"), handler: feed.respond)
        try worker.sync()
        let before = try worker.rows("SELECT state FROM walks WHERE stream = 's'")
        feed.prepend(2)
        worker.transport.answer { $0.url.path == "/s" ? Response(json: body) : feed.respond($0) }
        let report = try worker.force()
        #expect(report.streams.map(\.status) == ["failed", "ok"])
        #expect(report.streams[0].requests == requests)
        #expect(try worker.lastError.contains(error))
        #expect(try worker.rows("SELECT state FROM walks WHERE stream = 's'") == before)
        #expect(try worker.live == ["1", "1", "2"])
    }

    @Test func aByteOrderMarkAndAWrongContentTypeDoNoHarm() throws {
        let worker = try Harness(streams: timeline()) { _ in
            Response(json: "\u{FEFF}" + #"{"data": [{"id": 1}]}"#, headers: ["Content-Type": "text/html"])
        }
        try worker.sync()
        #expect(try worker.live == ["1"])
    }

    @Test(arguments: [("/s", "more than 5 times", 6), ("http://127.0.0.2/s", "another origin", 1)])
    func aRedirectMayNotLoopOrLeave(location: String, error: String, requests: Int) throws {
        let worker = try Harness(streams: timeline()) { _ in Response(status: 302, headers: ["Location": location]) }
        try worker.sync()
        #expect(worker.requests.count == requests)
        #expect(try worker.lastError.contains(error))
    }

    @Test func aLinkToAnotherOriginIsNotFollowedButItsPageIsKept() throws {
        let worker = try Harness(streams: timeline(#""paging": {"type": "link"}"#)) { _ in
            Response(json: #"{"data": [{"id": 1}]}"#, headers: ["Link": #"<http://127.0.0.1:9/s>; rel="next""#])
        }
        for _ in 1...3 { try worker.force() }
        #expect(worker.targets == ["/s"])
        #expect(try worker.lastError.contains("another origin"))
        #expect(try worker.rows("SELECT entry_count, open_gaps FROM walks") == ["1|1"])
    }

    @Test func aKeyThatTheProviderEchoesIsNeverStored() throws {
        let auth = #""auth": [{"type": "token", "query": {"key": "{secrets.token}"}}],"#
        let worker = try Harness(
            streams: timeline(#""paging": {"type": "link"}"#), descriptor: auth,
            account: #""secrets": {"token": "marked-secret-key"}"#
        ) { request in
            Response(
                json: #"{"data": [{"id": 1, "self": "\#(request.url)"}]}"#,
                headers: ["Link": "</t?\(request.url.query)>; rel=next"])
        }
        try worker.sync { $0.maxRequests = 1 }
        #expect(try !worker.rows("SELECT state FROM walks UNION SELECT raw FROM posts").joined().contains("marked"))
        try worker.sync { $0.maxRequests = 2 }
        #expect(worker.targets.last == "/t?key=marked-secret-key")
    }

    @Test(arguments: [
        ("empty", "ok", 1), ("skip", "ok", 1), ("retry", "failed", 5), ("fail", "failed", 1),
        ("login", "needs_login", 1),
    ])
    func aRuleGoesAheadOfTheDefaults(action: String, state: String, requests: Int) throws {
        let rule = #""errors": [{"when": {"$.code": 6}, "then": "\#(action)"}],"#
        let worker = try Harness(streams: timeline(), descriptor: rule) { _ in
            Response(json: #"{"code": 6, "data": [{"id": 1}]}"#)
        }
        try worker.sync()
        #expect(try worker.states == [state])
        #expect(worker.requests.count == requests)
        #expect(try worker.live == [])
    }

    @Test func retriesBackOffExponentiallyWithJitter() throws {
        let times = Shared<[Instant]>([])
        let worker = try Harness(streams: timeline()) { _ in Response(status: 503) }
        worker.transport.answer { [clock = worker.clock] _ in
            times.update { $0.append(clock.now) }
            return Response(status: 503)
        }
        try worker.sync()
        let delays = zip(times.value.dropFirst(), times.value).map { ($0 - $1).milliseconds }
        #expect(delays.count == 4)
        for (attempt, delay) in delays.enumerated() { #expect((500 << attempt..<1000 << attempt).contains(delay)) }
    }
}
