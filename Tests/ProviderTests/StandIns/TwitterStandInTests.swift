import SocialSyncDemoProviders
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

struct TwitterStandInTests {
    let clock = VirtualClock()
    let twitter: ControlledTwitter
    let me = "/2/users/" + TwitterStandIn.userID

    init() { twitter = ControlledTwitter(clock: clock) }

    @Test func pagesGiveEveryPostOnceWhileNewOnesArrive() throws {
        let expected = twitter.postIDs
        var page = try get(me + "/tweets?max_results=100")
        var seen = page.values("id", in: "data")
        let added = twitter.addPost("Mid-walk")
        while let token = page["meta.next_token"]?.string {
            page = try get(me + "/tweets?max_results=100&pagination_token=" + token)
            seen += page.values("id", in: "data")
        }
        #expect(seen == expected && seen.count == 230)
        #expect(try get(me + "/tweets?since_id=" + seen[0]).values("id", in: "data") == [added])
        #expect(String(utf8: try get(me + "/tweets?since_id=" + added).body) == #"{"meta":{"result_count":0}}"#)
    }

    @Test func fieldsAndJoinsComeOnlyWhenAsked() throws {
        let bare = try get(me + "/tweets?max_results=100")
        #expect(bare["data.0"]?.members.map(\.name) == ["id", "edit_history_tweet_ids", "text"])
        #expect(bare["includes"] == nil && bare["errors"] == nil)
        let full = try get(
            me + "/tweets?max_results=100&tweet.fields=note_tweet&media.fields=alt_text"
                + "&expansions=attachments.media_keys,referenced_tweets.id")
        #expect(full["includes.media.0"]?.members.map(\.name) == ["media_key", "type", "alt_text"])
        #expect(full["includes.tweets.0"] != nil && full["includes.users"] == nil)
        #expect(full.values("parameter", in: "errors") == ["referenced_tweets.id"])
        let long = try #require(full["data"]?.elements.first { $0["note_tweet"] != nil })
        #expect(long["text"]?.string?.contains("… https://t.co/") == true)
        #expect(long["note_tweet"]?["text"]?.string?.hasSuffix("#notebook") == true)
    }

    @Test(arguments: [
        ("tweets?max_results=4", 400), ("tweets?max_results=101", 400), ("tweets?tweet.fields=colour", 400),
        ("tweets?pagination_token=x", 400), ("tweets?start_time=2026-01-01", 400), ("liked_tweets?since_id=1", 400),
        ("followers?max_results=1000", 200), ("bookmarks", 403), ("nothing", 404),
    ])
    func parametersAndKindOfTokenAreChecked(target: String, status: Int) throws {
        #expect(try get("\(me)/\(target)").status == status)
    }

    @Test func appOnlyTokenStandsForNoUser() throws {
        let bearer = "Bearer " + TwitterStandIn.bearerToken
        #expect(try twitter.get("/2/users/me", bearer).status == 403)
        #expect(try twitter.get("/2/users/by/username/miraquill", bearer)["data.id"]?.string == TwitterStandIn.userID)
        #expect(try twitter.get(me + "/owned_lists", bearer).values("name", in: "data") == ["Bakers"])
    }

    @Test func spentBudgetIsRefusedUntilItsReset() throws {
        try twitter.setRemainingRequests(1)
        #expect(try get("/2/users/me").headers["x-rate-limit-remaining"] == "0")
        let refused = try get("/2/users/me")
        #expect(refused.status == 429)
        #expect(refused.headers["x-rate-limit-reset"] == String(clock.now.epochSeconds + 900))
        #expect(try get(me + "/mentions").status == 200)
        clock.advance(by: .minutes(15))
        #expect(try get("/2/users/me").headers["x-rate-limit-remaining"] == "74")
    }

    @Test func version1PagesByInclusiveIDAndByCursor() throws {
        let ids = twitter.postIDs
        let page = try get("/1.1/statuses/user_timeline.json?tweet_mode=extended&max_id=\(ids[2])&since_id=\(ids[5])")
        #expect(page.values("id_str") == Array(ids[2..<5]))
        #expect(page["0.full_text"] != nil && page["0.text"] == nil)
        twitter.limitPages(to: 30)
        let first = try get("/1.1/followers/list.json?count=200&cursor=-1")
        let last = try get("/1.1/followers/list.json?count=200&cursor=\(first["next_cursor_str"]?.string ?? "")")
        #expect([first, last].flatMap { $0.values("id_str", in: "users") } == twitter.followerIDs)
        #expect(last["next_cursor_str"]?.string == "0")
    }

    private func get(_ target: String) throws -> Response {
        twitter.respond(to: try Signer().sign(target, at: clock.now))
    }
}
