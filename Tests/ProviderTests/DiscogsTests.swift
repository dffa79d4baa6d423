import SocialSync
import SocialSyncDemoProviders
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct DiscogsTests {
    private static let token = StandInAccount(
        provider: "discogs", auth: "token", secrets: ["token": DiscogsStandIn.personalToken],
        vars: ["barcode": DiscogsStandIn.barcode])
    private static let appKeys: KeyValuePairs = [
        "consumer_key": DiscogsStandIn.consumerKey, "consumer_secret": DiscogsStandIn.consumerSecret,
    ]

    static let provider = StandInProvider(
        user: token, make: ControlledDiscogs.init(clock:), faultyPath: "/wants",
        faults: [
            FaultCase("wantlist", 200, "", [:], .isRetried(thenSays: "empty")),
            FaultCase("wantlist", 401, #"{"message": "Invalid consumer token."}"#, [:], .needsLogin),
            FaultCase("wantlist", 403, #"{"message": "You don't have permission."}"#, [:], .fails("private")),
            FaultCase("wantlist", 404, #"{"message": "Not found."}"#, [:], .fails("user name")),
            FaultCase("wantlist", 422, #"{"message": "Invalid sort."}"#, [:], .fails("Invalid sort")),
            FaultCase("wantlist", 502, "<html>Bad gateway</html>", [:], .isRetried(thenSays: "502")),
        ])

    private func rig(_ streams: [String]?, as account: StandInAccount = token) throws -> ProviderRig<ControlledDiscogs>
    {
        try ProviderRig(ControlledDiscogs.init(clock:), account, streams: streams)
    }

    @Test func everyDefaultStreamIsPagedToItsEndAtTheAdvisedPace() throws {
        let discogs = try rig(nil)
        discogs.provider.limitPages(to: 10)
        try discogs.sync()
        #expect(try discogs.keys("collection") == discogs.provider.copyIDs.sorted())
        #expect(try discogs.keys("wantlist") == discogs.provider.wantIDs.sorted())
        #expect(discogs.sent("page", to: "/releases") == (1...13).map(String.init))
        #expect(
            try discogs.rows("SELECT stream, count(*), count(DISTINCT item_id) FROM collection GROUP BY 1") == [
                "collection|130|129", "fields|2|2", "folders|3|3", "list_items|8|7", "lists|2|2", "value|1|1",
                "wantlist|14|14",
            ])
        #expect(
            try discogs.rows("SELECT handle, name, created_at, raw GLOB '*@*' IS 1 FROM people")
                == ["mira.quill|Mira Quill|2016-04-26T06:52:31Z|0"])
        #expect(
            try discogs.rows("SELECT name, value FROM counts WHERE kind = 'item' ORDER BY value")
                == ["minimum|832", "median|1917.5", "maximum|4953"])
        // The shapes of folders and list items have comments, which are no descriptions.
        #expect(
            try discogs.rows("SELECT description FROM items WHERE description NOTNULL") == [
                "For when the gutters sing."
            ])
        let times = discogs.provider.log.map(\.time)
        #expect(zip(times, times.dropFirst()).allSatisfy { $1 - $0 >= .milliseconds(1100) })
    }

    @Test func additionsCostOnePageAndRemovalsWaitForTwoFullWalks() throws {
        let discogs = try rig(["collection"])
        try discogs.sync()
        discogs.provider.addCopy()
        try discogs.sync(after: .hours(6))
        #expect(discogs.sent("sort", to: "/releases") == ["added"])
        #expect(try discogs.keys("collection") == discogs.provider.copyIDs.sorted())
        discogs.provider.removeCopy(id: discogs.provider.copyIDs[120])
        try discogs.sync(after: .days(1))
        #expect(try discogs.keys("collection").count == 131)
        try discogs.sync(after: .days(1))
        #expect(try discogs.keys("collection") == discogs.provider.copyIDs.sorted())
    }

    @Test func anUnchangedListIsNotFetchedAgain() throws {
        let discogs = try rig(["list_items"])
        try discogs.sync()
        try discogs.sync(after: .days(1))
        #expect(discogs.harness.requests.map(\.url.path) == ["/oauth/identity", "/users/mira.quill/lists"])
    }

    @Test func aSearchHitIsTheSameRowAsTheReleaseAndNeverThinsIt() throws {
        let sql = "SELECT title, creator, url, attributes ->> 'year' FROM items WHERE remote_id = '99000101'"
        let expected = ["Low Tide Letters|Paper Herons (2)|https://www.discogs.com/release/99000101|1998"]
        for streams in [["search"], ["collection", "search", "list_items"]] {
            let discogs = try rig(streams)
            try discogs.sync()
            #expect(discogs.sent("barcode", to: "/search") == ["0123456789012"])
            try discogs.sync(force: true)
            #expect(try discogs.rows(sql) == expected)
            #expect(try discogs.keys("search") == ["release/99000101"])
            #expect(try discogs.rows("SELECT * FROM revisions") == [])
        }
    }

    @Test func creditsZerosAndPacificTimesAreRead() throws {
        let discogs = try rig(["wantlist"])
        let page = """
            {"pagination": {"page": 1, "pages": 1, "items": 1, "urls": {}}, "wants": [{"id": 5, "rating": 0,
             "notes": "any pressing", "date_added": "2026-06-02T19:05:00-07:00", "basic_information": {"id": 5,
             "title": "T", "year": 0, "master_id": 0, "genres": ["Jazz"], "styles": ["Modal"],
             "artists": [{"name": "A", "join": ","}, {"name": "B", "join": "&"}, {"name": "C", "join": ","}]}}]}
            """
        discogs.answer("/wants", with: Response(json: page))
        try discogs.sync()
        #expect(
            try discogs.rows(
                "SELECT creator, i.attributes, added_at, e.attributes FROM items i JOIN entries e ON item_id = i.id")
                == [#"A, B & C|NULL|2026-06-03T02:05:00Z|{"notes":"any pressing"}"#])
        #expect(try discogs.rows("SELECT tag FROM tags") == ["jazz", "modal"])
    }

    @Test func idsInAListAreUniqueOnlyWithinAType() throws {
        let discogs = try rig(["list_items"])
        let list = """
            {"list_id": 5500001, "items": [{"id": 7, "type": "release", "display_title": "A - B - C"},
                                           {"id": 7, "type": "label", "display_title": "Salt - Marsh"}]}
            """
        discogs.answer("/lists/5500001", with: Response(json: list))
        try discogs.sync()
        #expect(
            try discogs.rows("SELECT type, creator, title FROM collection WHERE parent = '5500001' ORDER BY 1")
                == ["label|NULL|Salt - Marsh", "release|A|B - C"])
    }

    @Test func anAppAloneReadsPublicData() throws {
        let account = StandInAccount(
            provider: "discogs", auth: "app", secrets: Self.appKeys, vars: ["handle": "mira.quill"])
        let discogs = try rig(nil, as: account)
        try discogs.sync()
        #expect(try discogs.keys("collection") == discogs.provider.copyIDs.sorted())
        #expect(try discogs.keys("lists") == ["5500001"])
        #expect(try discogs.keys("fields") == ["7700001/1"])
        #expect(discogs.sent("", to: "/value") == [])
        #expect(discogs.provider.log.count { $0.request.url.path == "/users/mira.quill" } == 1)
    }

    @Test func anAllowanceSpentElsewhereCostsOneRefusalAndAMinute() throws {
        let discogs = try rig(["wantlist"])
        discogs.provider.setRemainingRequests(0)
        try discogs.sync()
        #expect(discogs.provider.log.map(\.response.status) == [429, 200, 200])
        #expect(discogs.provider.log[1].time - discogs.provider.log[0].time >= .seconds(60))
    }

    @Test func aLoginAndSyncWorkOverHTTP() throws {
        let discogs = ControlledDiscogs(clock: SystemClock())
        let folder = try StandInAccount(provider: "discogs", secrets: Self.appKeys)
            .logInAndSync(at: discogs, streams: ["wantlist"])
        #expect(try folder.rows("SELECT key FROM entries").sorted() == discogs.wantIDs.sorted())
        #expect(discogs.log.prefix(3).map(\.request.method) == ["GET", "GET", "POST"])
    }
}
