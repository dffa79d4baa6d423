import SocialSyncHTTP
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@testable import SocialSyncWeb

@Suite struct ReportTests {
    private func page(of harness: Harness) throws -> String {
        let outcome = try harness.run(["report", "--output", "report.html"])
        #expect((outcome.status, outcome.output, outcome.errors) == (0, "", ""))
        return try harness.folder.read("report.html")
    }

    private func overview(of harness: Harness) throws -> Overview {
        try Overview(of: #require(try Store.reading(path: harness.folder.path + "/social.db")), now: harness.clock.now)
    }

    @Test func sumsUpTheArchive() throws {
        let overview = try overview(of: Archive.make())
        #expect(overview.activity.allSatisfy { $0.months.first == "2025-04" && $0.months.last == "2026-03" })
        #expect(overview.activity.map(\.network) == ["test", "shop"])
        #expect(overview.activity.map { Array($0.counts.suffix(6)) } == [[0, 6, 3, 0, 0, 0], [2, 0, 4, 0, 0, 0]])
        #expect(overview.followers.map { $0.points.map(\.value) } == [[1200, 1234]])
        #expect(overview.values.map { $0.points.map(\.value) } == [[80, 95.5]])
        #expect(overview.arrivals.latest.map(\.detail) == ["@cy", "@dee"])
        #expect(overview.departures.latest.map(\.detail) == ["@bo", "@cy"])
        #expect(overview.shelves.map { "\($0.stream) \($0.count)" } == ["collection 3", "plays 3"])
    }

    @Test func aFirstWalkThatSpansRunsBringsNoArrivals() throws {
        let descriptor = """
            {"format": 1, "id": "test", "name": "Test", "base_url": "http://127.0.0.1:9",
             "shapes": {"user": {"kind": "person", "id": "$.id"}},
             "streams": {"followers": {"type": "collection", "path": "/f", "records": "$.all", "shape": "user",
                                       "paging": {"type": "cursor", "param": "after", "next": "$.next"}}}}
            """
        let harness = try Harness(config: #"{"accounts": {"a": {"provider": "test"}}}"#, descriptor: descriptor) {
            Response(
                json: $0.url.description.contains("after")
                    ? #"{"all": [{"id": 2}]}"# : #"{"all": [{"id": 1}], "next": "b"}"#)
        }
        try harness.sync { $0.maxRequests = 1 }
        try harness.sync(after: .days(2))
        #expect(try harness.rows("SELECT count(DISTINCT first_seen_at) FROM follows") == ["2"])
        #expect(try overview(of: harness).arrivals.count == 0)
    }

    @Test func showsEverySectionWithUsersTextAsText() throws {
        let page = try page(of: Archive.make())
        for part in ["<b>1,234</b> <small>up 34", "昨日は東京タワーに行った", "Sourdough Blues", "<td>followers</td>", "<svg"] {
            #expect(page.contains(part))
        }
        #expect(page.contains("&#60;img src=x onerror=&#34;alert(1)&#34;&#62;") && page.contains("default-src 'none'"))
        for part in ["<img", "<script", "url(", "@import", "\u{1B}", "a=\"b"] { #expect(!page.contains(part)) }
    }

    @Test(arguments: [
        ("https://example.org/?a=\"&b", "<a dir=\"auto\" href=\"https://example.org/?a=&#34;&#38;b\">x</a>"),
        ("javascript:alert(1)", "<bdi>x</bdi>"), ("//example.org", "<bdi>x</bdi>"),
        ("data:text/html,a", "<bdi>x</bdi>"),
    ])
    func linksOnlyToWebPages(address: String, expected: String) {
        #expect(HTML.link("x", to: address).text == expected)
    }

    @Test func tellsOfAFailingStream() throws {
        let archive = try Archive.make()
        archive.transport.answer { _ in Response(json: #"{"message": "<b>gone"}"#, status: 404) }
        try archive.sync {
            $0.only = ["vinyl/plays"]
            $0.force = true
        }
        let page = try page(of: archive)
        #expect(page.contains("<td>plays</td><td><span class=\"state bad\">failed") && page.contains("attention"))
        #expect(page.contains("404") && !page.contains("<b>gone"))
    }

    @Test func aBrokenAccountCostsOnlyTheHealthSection() throws {
        let archive = try Archive.make()
        try archive.folder.write(#"{"accounts": {"ann": {"provider": "none"}}}"#, to: "config.json")
        let page = try page(of: archive)
        #expect(page.contains("health is unknown") && page.contains("Sourdough Blues"))
    }

    @Test func anEmptyDatabaseSaysWhatToDo() throws {
        let harness = try Harness(config: #"{"accounts": {}}"#) { _ in Response(json: "[]") }
        _ = try Store(path: harness.folder.path + "/social.db")
        let page = try page(of: harness)
        #expect(page.contains("Nothing is stored yet") && !page.contains("<section"))
    }
}
