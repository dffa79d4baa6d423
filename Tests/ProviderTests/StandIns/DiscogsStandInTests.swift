import SocialSyncDemoProviders
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

struct DiscogsStandInTests {
    static let personal = "Discogs token=" + DiscogsStandIn.personalToken
    static let app = "Discogs key=\(DiscogsStandIn.consumerKey), secret=\(DiscogsStandIn.consumerSecret)"

    let clock = VirtualClock()
    let discogs: ControlledDiscogs

    init() { discogs = ControlledDiscogs(clock: clock) }

    @Test(arguments: ["PLAINTEXT", "HMAC-SHA1"])
    func signedCallNeedsItsSecretAndAUserAgent(method: String) throws {
        var signer = Signer(
            key: DiscogsStandIn.consumerKey, secret: DiscogsStandIn.consumerSecret, token: DiscogsStandIn.accessToken,
            tokenSecret: DiscogsStandIn.accessTokenSecret, method: method)
        let signed = try signer.sign("/oauth/identity", at: clock.now)
        var nameless = signed
        nameless.headers["User-Agent"] = nil
        signer.tokenSecret = ""
        let requests = [nameless, signed, try signer.sign("/oauth/identity", at: clock.now)]
        #expect(requests.map { discogs.respond(to: $0).status } == [403, 200, 401])
    }

    @Test(arguments: [
        ("/oauth/identity", app, 401), ("/oauth/identity", "Discogs token=wrong", 401),
        ("/oauth/identity", "Bearer " + DiscogsStandIn.personalToken, 401), ("/users/mira.quill/wants", app, 200),
        ("/users/mira.quill/collection/value", personal, 200), ("/users/oto.brandt/collection/value", personal, 403),
        ("/users/mira.quill/wants?page=2", personal, 404), ("/users/mira.quill/wants?sort=colour", personal, 422),
        ("/lists/5500002", app, 401), ("/lists/5500002", personal, 200), ("/database/search?barcode=1", app, 200),
    ])
    func accessAndParametersAreChecked(target: String, authorization: String, status: Int) throws {
        #expect(try discogs.get(target, authorization).status == status)
    }

    @Test func collectionPagesHoldEveryCopyAndOneReleaseTwice() throws {
        discogs.addCopy()
        let target = "/users/mira.quill/collection/folders/0/releases?sort=added&sort_order=desc&per_page=500&page="
        let pages = try ["1", "2"].map { try discogs.get(target + $0, Self.personal) }
        #expect(pages.flatMap { $0.values("instance_id", in: "releases") } == discogs.copyIDs)
        #expect(Set(pages.flatMap { $0.values("id", in: "releases") }).count == discogs.copyIDs.count - 1)
        #expect(pages.map { $0["pagination.urls.next"] != nil } == [true, false])
    }

    @Test func windowMovesAndIsSharedByAllCallers() throws {
        discogs.setRemainingRequests(1)
        clock.advance(by: .seconds(59))
        #expect(try discogs.get("/users/mira.quill", Self.personal).headers["X-Discogs-Ratelimit-Remaining"] == "0")
        #expect(try discogs.get("/users/mira.quill", Self.app).status == 429)
        clock.advance(by: .seconds(1))
        #expect(try discogs.get("/users/mira.quill", Self.app).headers["X-Discogs-Ratelimit-Remaining"] == "58")
    }
}
