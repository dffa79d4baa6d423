import SocialSync
import SocialSyncDemoProviders
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct TwitterV1Tests {
    private static let user = StandInAccount(provider: "twitter-v1", secrets: TwitterTests.oauth1.secrets)

    static let provider = StandInProvider(
        user: user, make: ControlledTwitter.init(clock:), faultyPath: "/friends/list.json",
        faults: [
            FaultCase(
                "following", 401, #"{"request": "/x", "error": "Not authorized."}"#, [:], .fails("login is fine")),
            FaultCase("following", 401, #"{"errors": [{"code": 32}]}"#, [:], .fails("app's keys")),
            FaultCase("following", 401, #"{"errors": [{"code": 89}]}"#, [:], .needsLogin),
            FaultCase("following", 403, #"{"errors": [{"code": 453}]}"#, [:], .fails("provider 'twitter'")),
            FaultCase("following", 403, #"{"errors": [{"code": 64}]}"#, [:], .fails("suspended")),
            FaultCase("following", 404, #"{"errors": [{"code": 34, "message": "No page"}]}"#, [:], .fails("No page")),
            FaultCase("following", 429, #"{"errors": [{"code": 88}]}"#, [:], .waits(seconds: 900)),
            FaultCase("following", 500, "", [:], .isRetried(thenSays: "500")),
        ])

    private func rig(_ streams: [String]) throws -> ProviderRig<ControlledTwitter> {
        try ProviderRig(ControlledTwitter.init(clock:), Self.user, streams: streams)
    }

    @Test func everyStreamIsPagedToItsEnd() throws {
        let x = try rig(["me", "posts", "mentions", "home", "likes", "followers", "following"])
        x.provider.limitPages(to: 20)
        try x.sync()
        let lists = [
            "posts": x.provider.postIDs, "mentions": x.provider.mentionIDs, "home": x.provider.homeIDs,
            "likes": x.provider.likeIDs,
            "followers": x.provider.followerIDs, "following": x.provider.followingIDs,
        ]
        for (stream, ids) in lists { #expect(try x.keys(stream) == ids.sorted(), "\(stream)") }
        let below = try #require(Int(x.provider.postIDs[19])) - 1
        #expect(x.sent("max_id", to: "/user_timeline.json").prefix(2) == ["-", String(below)])
        #expect(x.sent("cursor", to: "/followers/list.json").map { $0 == "-1" } == [true, false, false])
        #expect(
            try x.rows("SELECT name, value FROM counts ORDER BY name") == ["followers|42", "following|30", "posts|230"])
    }

    @Test func withNothingNewATimelineCostsOneRequest() throws {
        let x = try rig(["posts", "mentions", "home"])
        try x.sync()
        try x.sync(force: true)
        #expect(
            x.sent("since_id", to: "_timeline.json").sorted()
                == [x.provider.postIDs[0], x.provider.mentionIDs[0], x.provider.homeIDs[0]].sorted())
        x.provider.addPost("One more")
        try x.sync(force: true)
        #expect(try x.keys("posts") == x.provider.postIDs.sorted())
    }

    @Test func aNewLikeOfAnOldPostIsFoundByAFullWalk() throws {
        let x = try rig(["likes"])
        x.provider.limitPages(to: 10)
        try x.sync()
        x.provider.addLike()
        try x.sync(after: .days(8))
        #expect(x.sent("count", to: "/favorites/list.json") == ["10"])
        try x.harness.sync(after: .days(1)) { $0.full = true }
        #expect(try x.keys("likes") == x.provider.likeIDs.sorted())
    }

    /// Long posts are left out, since v1.1 has only their start.
    @Test func bothVersionsGiveTheSameRows() throws {
        let old = try rig(["posts"])
        let new = try ProviderRig(ControlledTwitter.init(clock:), TwitterTests.oauth1, streams: ["posts"])
        try old.sync()
        try new.sync()
        let sql = """
            SELECT p.network, p.remote_id, t.at, t.author, t.text, t.url, p.lang, p.visibility, p.reply_to_remote_id,
              (SELECT remote_id FROM posts WHERE id = coalesce(p.quote_of_id, p.repost_of_id)),
              (SELECT group_concat(tag) FROM tags WHERE post_id = p.id),
              (SELECT type || url || alt FROM media WHERE post_id = p.id)
            FROM timeline t JOIN posts p ON p.id = t.post_id WHERE t.text NOT LIKE '%The long version%' ORDER BY 2
            """
        #expect(try old.rows(sql).count == 218)
        #expect(try Set(old.rows(sql)).symmetricDifference(new.rows(sql)) == [])
    }

    @Test func aWrongClockIsLearntAndTheTokenKept() throws {
        let ahead = VirtualClock(now: VirtualClock().now + .minutes(20))
        let x = try ProviderRig({ _ in ControlledTwitter(clock: ahead) }, Self.user, streams: ["me"])
        try x.sync()
        #expect(x.provider.log.map(\.response.status) == [401, 200])
    }

    @Test func aLoginAndSyncWorkOverHTTP() throws {
        let x = ControlledTwitter(clock: SystemClock())
        let account = StandInAccount(
            provider: "twitter-v1",
            secrets: ["consumer_key": TwitterStandIn.consumerKey, "consumer_secret": TwitterStandIn.consumerSecret])
        let folder = try account.logInAndSync(at: x, streams: ["mentions"])
        #expect(try folder.rows("SELECT key FROM entries").sorted() == x.mentionIDs.sorted())
    }
}
