import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// X's API v2, and its logins.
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

    package let clock: any WallClock
    let gate: Mutex<TwitterGate>
    let world: Mutex<TwitterWorld>

    package init(clock: any WallClock) {
        self.clock = clock
        gate = Mutex(TwitterGate(now: clock.now))
        world = Mutex(TwitterWorld(now: clock.now))
    }

    package func answer(_ call: Call) throws -> Response {
        if let response = try gate.withLock({ try $0.login(call) }) { return response }
        return try answer(call, among: TwitterV2(call: call, world: world.withLock { $0 }).endpoints)
    }

    func answer(_ call: Call, among endpoints: [TwitterEndpoint]) throws -> Response {
        guard call.request.method == "GET", let endpoint = endpoints.first(where: { call.match($0.path) != nil }) else {
            throw TwitterErrors.noSuchPage
        }
        return try gate.withLock { try $0.admit(call, to: endpoint) }
    }
}
