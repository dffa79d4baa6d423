import SocialSync
import SocialSyncDemoProviders
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct TwitterV1Tests {
    private func rig(_ streams: [String]) throws -> StandInRig<TwitterStandIn> {
        let account = ShippedAccount(provider: "twitter-v1", secrets: TwitterTests.oauth1.secrets)
        return try StandInRig(TwitterStandIn.init, account, streams: streams)
    }

    @Test func everyStreamIsPagedToItsEnd() throws {
        let x = try rig(["me", "posts", "mentions", "home", "likes", "followers", "following"])
        x.provider.limitPages(to: 20)
        try x.sync()
        let lists = [
            "posts": x.postIDs, "mentions": x.mentionIDs, "home": x.homeIDs, "likes": x.likeIDs,
            "followers": x.followerIDs, "following": x.followingIDs,
        ]
        for (stream, ids) in lists { #expect(try x.keys(stream) == ids.sorted(), "\(stream)") }
        let below = try #require(Int(x.postIDs[19])) - 1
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
            x.sent("since_id", to: "_timeline.json").sorted() == [x.postIDs[0], x.mentionIDs[0], x.homeIDs[0]].sorted())
        x.provider.addPost("One more")
        try x.sync(force: true)
        #expect(try x.keys("posts") == x.postIDs.sorted())
    }

    @Test func aNewLikeOfAnOldPostIsFoundByTheWeeklyWalk() throws {
        let x = try rig(["likes"])
        x.provider.limitPages(to: 10)
        try x.sync()
        x.provider.addLike()
        try x.sync(after: .days(1))
        #expect(x.sent("since_id", to: "/favorites/list.json") == ["-"])
        try x.sync(after: .days(6))
        #expect(try x.keys("likes") == x.likeIDs.sorted())
    }

    /// Long posts are left out, since v1.1 has only their start.
    @Test func bothVersionsGiveTheSameRows() throws {
        let (old, new) = (
            try rig(["posts"]), try StandInRig(TwitterStandIn.init, TwitterTests.oauth1, streams: ["posts"])
        )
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
        let account = ShippedAccount(provider: "twitter-v1", secrets: TwitterTests.oauth1.secrets)
        let x = try StandInRig({ _ in TwitterStandIn(clock: ahead) }, account, streams: ["me"])
        try x.sync()
        #expect(x.provider.log.map(\.response.status) == [401, 200])
    }

    @Test(arguments: [
        ProviderError(status: 401, body: #"{"request": "/x", "error": "Not authorized."}"#, says: "login is fine"),
        ProviderError(status: 401, body: #"{"errors": [{"code": 32}]}"#, says: "app's keys"),
        ProviderError(status: 401, body: #"{"errors": [{"code": 89}]}"#, state: "needs_login"),
        ProviderError(status: 403, body: #"{"errors": [{"code": 453}]}"#, says: "provider 'twitter'"),
        ProviderError(status: 403, body: #"{"errors": [{"code": 64}]}"#, says: "suspended"),
        ProviderError(status: 404, body: #"{"errors": [{"code": 34, "message": "No page"}]}"#, says: "No page"),
        ProviderError(status: 429, body: #"{"errors": [{"code": 88}]}"#, state: "waiting"),
        ProviderError(status: 500, body: "", says: "500", requests: 5),
    ])
    func anErrorIsNeverTakenForAnEmptyList(error: ProviderError) throws {
        try rig(["following"]).expect(error, from: "/friends/list.json", in: "following")
    }

    @Test func aLoginAndSyncWorkOverHTTP() throws {
        let x = TwitterStandIn(clock: SystemClock())
        let account = ShippedAccount(
            provider: "twitter-v1",
            secrets: ["consumer_key": TwitterStandIn.consumerKey, "consumer_secret": TwitterStandIn.consumerSecret])
        let folder = try account.logInAndSync(at: x, streams: ["mentions"])
        #expect(try folder.rows("SELECT key FROM entries").sorted() == x.mentionIDs.sorted())
    }
}
