import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// X, in both API versions, over one set of posts. Lists and changes below are the first user's.
package final class TwitterStandIn: StandIn {
    package static let consumerKey = "twKey3Nb8Qe5Zr1Ux7Md4Gh"
    package static let consumerSecret = "twSecret6Vc0Ks9Ao2Wf5Lp8"
    /// With `accessTokenSecret`, an OAuth 1 login of the first user.
    package static let accessToken = "twToken4Yj7Ri2Ht6Cn9Bx1"
    /// A signer that does not percent-encode its key fails on this one.
    package static let accessTokenSecret = "twToken+Secret/5Dq8&Fz3="
    package static let clientID = "twClient2Pg6Ew0Sl4Im8Ok"
    package static let clientSecret = "twClientSecret7Ta1Jv5Xy9"
    /// An OAuth 2 app that has no secret.
    package static let publicClientID = "twPublic9Hu3Lr7Zc1Qb5Nd"
    /// With `oauth2RefreshToken`, a login of the first user with every scope, made when the stand-in is.
    package static let oauth2AccessToken = "twAccess0Mf4Wk8Gs2Ve6Ry"
    package static let oauth2RefreshToken = "twRefresh5Bo9Ap3Ux7Ji1C"
    /// App-only. Its `%` is to be sent as it is.
    package static let bearerToken = "AAAAtwBearer%2F8Kd2Tz6Eq"

    package static let userID = String(Person(index: 0).twitterID)
    package static let handle = Person(index: 0).handle()

    package let controls: Controls
    private let gate: Mutex<TwitterGate>
    private let world: Mutex<TwitterWorld>

    package init(clock: any WallClock) {
        controls = Controls(clock: clock)
        gate = Mutex(TwitterGate(now: clock.now))
        world = Mutex(TwitterWorld(now: clock.now))
    }

    package func respond(to request: Request) -> Response {
        controls.exchange(request) { call in
            if let response = try gate.withLock({ try $0.login(call) }) { return response }
            let world = snapshot
            let endpoints =
                TwitterV2(call: call, world: world).endpoints + TwitterV1(call: call, world: world).endpoints
            guard request.method == "GET", let endpoint = endpoints.first(where: { call.match($0.path) != nil }) else {
                throw TwitterErrors.noSuchPage
            }
            return try gate.withLock { try $0.admit(call, to: endpoint) }
        }
    }

    /// The app-only token is no user's, and stays valid.
    package func revokeTokens() { gate.withLock { $0.revokeUserTokens() } }

    /// Leaves every endpoint this many requests for the next 15 minutes.
    package func setRemainingRequests(_ count: Int) {
        gate.withLock { $0.setRemainingRequests(max(count, 0), now: controls.clock.now) }
    }

    // Each list is latest first, as the API gives it.
    package var postIDs: [String] { snapshot.posts(by: 0).map { String($0.id) } }
    package var mentionIDs: [String] { snapshot.mentions(of: 0).map { String($0.id) } }
    package var homeIDs: [String] { snapshot.home(of: 0, now: controls.clock.now).map { String($0.id) } }
    package var likeIDs: [String] { snapshot.targets(.likes, of: 0).map { String($0.id) } }
    package var bookmarkIDs: [String] { snapshot.targets(.bookmarks, of: 0).map { String($0.id) } }
    package var followerIDs: [String] { Self.userIDs(snapshot.followers(of: 0)) }
    package var followingIDs: [String] { Self.userIDs(snapshot.targets(.follows, of: 0)) }

    /// Returns the post's id.
    @discardableResult
    package func addPost(_ text: String) -> String {
        world.withLock { String($0.publish(Tweet(author: 0, time: controls.clock.now, text: text))) }
    }

    /// Likes the oldest post that is not liked yet, which `since_id` would miss, and returns its id.
    @discardableResult
    package func addLike() -> String? {
        world.withLock { world in
            guard let id = Set(world.tweets.keys).subtracting(world.targets(.likes, of: 0).map(\.id)).min() else {
                return nil
            }
            world.tie(.likes, from: 0, to: id)
            return String(id)
        }
    }

    package func removeFollower(id: String) {
        guard let person = Person.onTwitter(id: id) else { return }
        world.withLock { $0.untie(.follows, from: person.index, to: 0) }
    }

    private var snapshot: TwitterWorld { world.withLock { $0 } }

    private static func userIDs(_ people: TwitterWorld.Ranked) -> [String] {
        people.map { String(Person(index: $0.id).twitterID) }
    }
}
