import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport

@testable import SocialSyncDemoProviders

/// X in both API versions, over one set of posts. The demo has only v2.
struct TwitterVersions: StandIn {
    let v2: TwitterStandIn

    var clock: any WallClock { v2.clock }

    func answer(_ call: Call) throws -> Response {
        guard call.request.url.path.hasPrefix("/1.1/") else { return try v2.answer(call) }
        return try v2.answer(call, among: TwitterV1(call: call, world: v2.world.withLock { $0 }).endpoints)
    }
}

extension TwitterStandIn {
    static let userID = String(Person(index: 0).twitterID)
}

typealias ControlledTwitter = Controlled<TwitterVersions>

/// Lists and changes are the first user's.
extension ControlledTwitter {
    convenience init(clock: any WallClock) { self.init(TwitterVersions(v2: TwitterStandIn(clock: clock))) }

    /// As if every user had withdrawn the app's access. The app-only token is no user's, and stays valid.
    func revokeTokens() {
        provider.v2.gate.withLock { gate in
            gate.oauth1.tokens = [:]
            gate.oauth2.sessions = []
        }
    }

    /// Leaves this many requests at every endpoint of v2 for the next 15 minutes.
    func setRemainingRequests(_ count: Int) throws {
        let anyCall = Call(request: try request("/"), now: clock.now)
        let buckets = TwitterV2(call: anyCall, world: snapshot).endpoints.map {
            TwitterGate.bucket(viewer: 0, endpoint: $0)
        }
        let window = TwitterGate.window(of: count, opening: clock.now)
        provider.v2.gate.withLock { gate in
            for bucket in buckets { gate.windows[bucket] = window }
        }
    }

    // Each list is latest first, as the API gives it.
    var postIDs: [String] { snapshot.posts(by: 0).map { String($0.id) } }
    var mentionIDs: [String] { snapshot.mentions(of: 0).map { String($0.id) } }
    var homeIDs: [String] { snapshot.home(of: 0, now: clock.now).map { String($0.id) } }
    var likeIDs: [String] { snapshot.targets(.likes, of: 0).map { String($0.id) } }
    var bookmarkIDs: [String] { snapshot.targets(.bookmarks, of: 0).map { String($0.id) } }
    var followerIDs: [String] { Self.userIDs(snapshot.followers(of: 0)) }
    var followingIDs: [String] { Self.userIDs(snapshot.targets(.follows, of: 0)) }

    /// Returns the post's id.
    @discardableResult
    func addPost(_ text: String) -> String {
        provider.v2.world.withLock { String($0.publish(Tweet(author: 0, time: clock.now, text: text))) }
    }

    /// Likes the oldest post that is not liked yet, which `since_id` would miss, and returns its id.
    @discardableResult
    func addLike() -> String? {
        provider.v2.world.withLock { world in
            guard let id = Set(world.tweets.keys).subtracting(world.targets(.likes, of: 0).map(\.id)).min() else {
                return nil
            }
            world.tie(.likes, from: 0, to: id)
            return String(id)
        }
    }

    func removeFollower(id: String) {
        guard let person = Person.onTwitter(id: id) else { return }
        provider.v2.world.withLock { $0.untie(.follows, from: person.index, to: 0) }
    }

    private var snapshot: TwitterWorld { provider.v2.world.withLock { $0 } }

    private static func userIDs(_ people: TwitterWorld.Ranked) -> [String] {
        people.map { String(Person(index: $0.id).twitterID) }
    }
}
