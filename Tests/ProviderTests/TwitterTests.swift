import SocialSync
import SocialSyncDemoProviders
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct TwitterTests {
    typealias X = TwitterStandIn

    static let oauth1 = StandInAccount(
        provider: "twitter",
        secrets: [
            "consumer_key": X.consumerKey, "consumer_secret": X.consumerSecret, "token": X.accessToken,
            "token_secret": X.accessTokenSecret,
        ])
    static let oauth2 = StandInAccount(
        provider: "twitter", auth: "oauth2",
        secrets: [
            "client_id": X.clientID, "client_secret": X.clientSecret, "access_token": X.oauth2AccessToken,
            "refresh_token": X.oauth2RefreshToken,
        ])

    static let provider = StandInProvider(
        user: oauth1, fullUser: oauth2, make: ControlledTwitter.init(clock:), faultyPath: "/followers",
        faults: [
            FaultCase(
                "followers", 200, #"{"errors": [{"detail": "User has been suspended"}]}"#, [:], .fails("protected")),
            FaultCase(
                "followers", 400, #"{"detail": "Bad field", "type": "invalid-request"}"#, [:], .fails("Bad field")),
            FaultCase("followers", 400, #"{"errors": [{"code": 215}]}"#, [:], .fails("app's keys")),
            FaultCase("followers", 401, #"{"errors": [{"code": 32}]}"#, [:], .fails("app's keys")),
            FaultCase("followers", 401, #"{"title": "Unauthorized"}"#, [:], .needsLogin),
            FaultCase("followers", 403, #"{"errors": [{"code": 89}]}"#, [:], .needsLogin),
            FaultCase("followers", 402, #"{"title": "CreditsDepleted"}"#, [:], .pauses("credits are spent")),
            FaultCase(
                "followers", 403, #"{"type": "https://api.x.com/2/problems/client-forbidden"}"#, [:], .fails("plan")),
            FaultCase(
                "followers", 403, #"{"type": "https://api.twitter.com/2/problems/unsupported-authentication"}"#, [:],
                .fails("another \"auth\"")),
            FaultCase("followers", 403, #"{"errors": [{"code": 326}]}"#, [:], .fails("locked")),
            FaultCase("followers", 429, #"{"errors": [{"code": 88}]}"#, [:], .waits(seconds: 900)),
            FaultCase(
                "followers", 429, #"{"title": "UsageCapExceeded", "period": "Monthly"}"#, [:], .pauses("usage cap")),
            FaultCase("followers", 503, #"{"errors": [{"code": 130}]}"#, [:], .isRetried(thenSays: "503")),
        ])

    private func rig(_ account: StandInAccount = oauth1, _ streams: [String]?) throws -> ProviderRig<ControlledTwitter>
    {
        try ProviderRig(ControlledTwitter.init(clock:), account, streams: streams)
    }

    @Test func everyStreamIsPagedToItsEnd() throws {
        let x = try rig(
            Self.oauth2,
            ["posts", "mentions", "home", "likes", "bookmarks", "followers", "following", "lists", "list_members"])
        x.provider.limitPages(to: 10)
        try x.sync()
        let lists = [
            "posts": x.provider.postIDs, "mentions": x.provider.mentionIDs, "home": x.provider.homeIDs,
            "likes": x.provider.likeIDs,
            "bookmarks": x.provider.bookmarkIDs, "followers": x.provider.followerIDs,
            "following": x.provider.followingIDs,
        ]
        for (stream, ids) in lists { #expect(try x.keys(stream) == ids.sorted(), "\(stream)") }
        #expect(x.sent("max_results", to: "/bookmarks") == ["90", "90"])
        #expect(x.sent("pagination_token", to: "/tweets").count == 23)
        #expect(
            try x.rows(
                "SELECT title, count(*) FROM follows f JOIN items ON remote_id = f.parent GROUP BY 1 ORDER BY 1")
                == ["Bakers|6", "Map makers|3"])
        #expect(
            try x.rows("SELECT name, value FROM counts ORDER BY name") == ["followers|42", "following|30", "posts|230"])
    }

    @Test func theDefaultStreamsAreTheUsersOwnData() throws {
        let x = try rig(Self.oauth1, nil)
        try x.sync()
        #expect(
            try x.rows("SELECT stream FROM streams ORDER BY 1")
                == ["followers", "following", "likes", "lists", "me", "mentions", "posts"])
    }

    @Test func aSecondRunAsksOnlyForWhatIsNew() throws {
        let x = try rig(Self.oauth1, ["posts", "mentions", "home"])
        try x.sync()
        let newest = x.provider.postIDs[0]
        let added = x.provider.addPost("Fish & chips <3 https://example.org/?a=1&copy=2")
        try x.sync(force: true)
        #expect(x.sent("since_id", to: "/tweets") == [newest])
        #expect(x.sent("since_id", to: "/mentions") == [x.provider.mentionIDs[0]])
        #expect(x.sent("since_id", to: "/reverse_chronological") == [x.provider.homeIDs[1]])
        #expect(
            try x.rows("SELECT text, url, visibility FROM posts WHERE remote_id = '\(added)'") == [
                "Fish & chips <3 https://example.org/?a=1&copy=2|https://x.com/miraquill/status/\(added)|public"
            ])
    }

    @Test func aNewLikeOfAnOldPostIsFoundWithoutWalkingThemAll() throws {
        let x = try rig(Self.oauth1, ["likes"])
        x.provider.limitPages(to: 5)
        try x.sync()
        x.provider.addLike()
        try x.sync(after: .days(1))
        #expect(try x.keys("likes") == x.provider.likeIDs.sorted())
        #expect(x.sent("since_id", to: "/liked_tweets") == ["-", "-"])
    }

    @Test func aQuietPollAsksForFiveAndABusyDayGetsEverything() throws {
        let x = try rig(Self.oauth2, ["posts", "likes", "bookmarks"])
        try x.sync()
        for _ in 1...10 {
            try x.sync(after: .days(1))
            for path in ["/tweets", "/liked_tweets", "/bookmarks"] { #expect(x.sent("max_results", to: path) == ["5"]) }
        }
        for number in 1...130 {
            x.provider.addPost("Note \(number)")
            x.provider.addLike()
        }
        try x.sync(after: .days(1))
        #expect(try x.keys("posts") == x.provider.postIDs.sorted())
        #expect(try x.keys("likes") == x.provider.likeIDs.sorted())
    }

    @Test func aFollowerWhoLeavesIsMarkedAfterTwoWalks() throws {
        let x = try rig(Self.oauth1, ["followers"])
        try x.sync()
        x.provider.removeFollower(id: x.provider.followerIDs[3])
        for _ in 1...2 { try x.sync(after: .days(7)) }
        #expect(try x.keys("followers") == x.provider.followerIDs.sorted())
        #expect(try x.rows("SELECT count(removed_at) FROM follows") == ["1"])
    }

    @Test func postsAreWholeAndPlainWithWhatTheyRepostOrQuote() throws {
        let x = try rig(Self.oauth1, ["posts"])
        try x.sync()
        #expect(try x.rows("SELECT text FROM posts WHERE text GLOB '*t.co/*' OR text GLOB '*&amp;*'") == [])
        #expect(
            try x.rows(
                """
                SELECT count(*), count(p.text), count(t.text), min(t.author), max(t.author) FROM timeline t
                JOIN posts p ON p.id = t.post_id WHERE t.repost_of_id IS NOT NULL
                """) == ["12|0|12|miraquill|miraquill"])
        // One quoted post has been deleted, and is known by its id alone.
        #expect(
            try x.rows("SELECT count(*), count(q.text) FROM posts p JOIN posts q ON q.id = p.quote_of_id") == ["12|11"])
        #expect(
            try x.rows(
                "SELECT count(*) FROM posts JOIN tags ON post_id = id WHERE tag = 'notebook' AND length(text) > 280"
                    + " AND text GLOB '*https://example.org/essays/*'") == ["12"])
        #expect(try x.rows("SELECT DISTINCT type, substr(alt, 1, 10) FROM media") == ["image|A close-up"])
        #expect(try x.rows("SELECT count(reply_to_remote_id) FROM posts") == ["24"])
    }

    @Test func theNewVocabularyEditsAndBarePostsAreRead() throws {
        let x = try rig(Self.oauth1, ["posts"])
        let page = """
            {"data": [
              {"id": "9", "edit_history_post_ids": ["7", "9"], "author_id": "5", "text": "Cut…",
               "note_post": {"text": "Whole"}, "referenced_posts": [{"type": "quoted", "id": "2"}],
               "public_metrics": {"repost_count": 3}, "attachments": {"media_keys": ["7_1", "3_gone"]}},
              {"id": "6", "text": "RT @b: Old", "referenced_posts": [{"type": "retweeted", "id": "2"}]},
              {"id": "4", "text": "Bare"}],
             "includes": {"posts": [{"id": "2", "text": "Old"}], "media": [{"media_key": "7_1", "type": "animated_gif",
               "variants": [{"content_type": "video/mp4", "url": "https://img.example/1.mp4"}]}]},
             "errors": [{"title": "Not Found Error"}], "meta": {"result_count": 3}}
            """
        x.answer("/tweets", with: Response(json: page))
        try x.sync()
        #expect(
            try x.rows(
                """
                SELECT p.remote_id, p.text, p.url, p.repost_count, a.remote_id, q.text, r.text FROM posts p
                LEFT JOIN people a ON a.id = p.author_id LEFT JOIN posts q ON q.id = p.quote_of_id
                LEFT JOIN posts r ON r.id = p.repost_of_id WHERE p.seen_in_full ORDER BY 1
                """) == [
                    "4|Bare|https://x.com/i/status/4|NULL|NULL|NULL|NULL",
                    "6|NULL|https://x.com/i/status/6|NULL|NULL|NULL|Old",
                    "7|Whole|https://x.com/i/status/9|3|5|Old|NULL",
                ])
        #expect(try x.rows("SELECT type, url FROM media") == ["video|https://img.example/1.mp4"])
        try x.sync(force: true)
        #expect(x.sent("since_id", to: "/tweets") == ["9"])
    }

    @Test func anEmptyPageWithATokenIsNotTheEnd() throws {
        let x = try rig(Self.oauth1, ["following"])
        x.harness.transport.answer { [provider = x.provider] request in
            guard request.url.path.hasSuffix("/following") else { return provider.respond(to: request) }
            let isFirst = request.url[parameter: "pagination_token"] == nil
            return Response(
                json: isFirst
                    ? #"{"meta": {"result_count": 0, "next_token": "t"}}"#
                    : #"{"data": [{"id": "8", "username": "b"}], "meta": {"result_count": 1}}"#)
        }
        try x.sync()
        #expect(try x.keys("following") == ["8"])
    }

    @Test(arguments: [
        StandInAccount(
            provider: "twitter", auth: "bearer", secrets: ["token": X.bearerToken], vars: ["handle": "@MiraQuill"]),
        StandInAccount(
            provider: "twitter", auth: "app", secrets: ["client_id": X.consumerKey, "client_secret": X.consumerSecret],
            vars: ["handle": "miraquill"]),
    ])
    func anAppAloneReadsPublicDataAndOnlyPostsUnasked(account: StandInAccount) throws {
        let unasked = try rig(account, nil)
        try unasked.sync()
        #expect(try unasked.rows("SELECT stream FROM streams ORDER BY 1") == ["me", "posts"])
        let x = try rig(account, ["posts", "lists"])
        try x.sync()
        #expect(try x.keys("posts") == x.provider.postIDs.sorted())
        #expect(try x.rows("SELECT title FROM collection") == ["Bakers"])
    }

    @Test func anExpiredTokenIsRefreshedAndARevokedOneNeedsALogin() throws {
        let x = try rig(Self.oauth2, ["mentions"])
        for _ in 1...3 { try x.sync(after: .hours(3)) }
        #expect(x.sent("", to: "/oauth2/token").count == 1)
        x.provider.revokeTokens()
        #expect(try x.harness.sync(after: .hours(3)).exitStatus == 3)
    }

    @Test func aSpentWindowIsWaitedOutWithoutARefusal() throws {
        let x = try rig(Self.oauth1, ["posts"])
        try x.provider.setRemainingRequests(2)
        #expect(try x.harness.sync().streams.map(\.status) == ["ok", "waiting"])
        try x.sync(after: .minutes(15))
        #expect(try x.keys("posts") == x.provider.postIDs.sorted())
        #expect(x.provider.log.allSatisfy { $0.response.status == 200 })
    }

    @Test func aSpentDailyBucketOutlastsTheWindow() throws {
        let x = try rig(Self.oauth1, ["mentions"])
        let now = x.harness.clock.now.epochSeconds
        let headers: Headers = [
            "x-rate-limit-remaining": "40", "x-rate-limit-reset": "\(now + 900)",
            "x-user-limit-24hour-remaining": "0", "x-user-limit-24hour-reset": "\(now + 36000)",
        ]
        x.answer("/mentions", with: Response(json: #"{"title": "Too Many Requests"}"#, status: 429, headers: headers))
        try x.harness.sync()
        try x.harness.sync(after: .hours(9))
        #expect(x.sent("", to: "/mentions") == [])
        try x.harness.sync(after: .hours(2))
        #expect(!x.sent("", to: "/mentions").isEmpty)
    }

    @Test(arguments: [
        StandInAccount(
            provider: "twitter", secrets: ["consumer_key": X.consumerKey, "consumer_secret": X.consumerSecret]),
        StandInAccount(
            provider: "twitter", auth: "oauth2", secrets: ["client_id": X.clientID, "client_secret": X.clientSecret]),
        StandInAccount(provider: "twitter", auth: "oauth2", secrets: ["client_id": X.publicClientID]),
    ])
    func aLoginAndSyncWorkOverHTTP(account: StandInAccount) throws {
        let x = ControlledTwitter(clock: SystemClock())
        let folder = try account.logInAndSync(at: x, streams: ["likes"])
        #expect(try folder.rows("SELECT key FROM entries").sorted() == x.likeIDs.sorted())
    }
}
