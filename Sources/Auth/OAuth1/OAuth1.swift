import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// Signs one account's requests, and learns how far the provider's clock is from ours.
final class OAuth1: Mechanism {
    /// Less than any provider is known to allow, and more than a reply usually takes.
    private static let skewTolerance = 20
    /// Some servers take only 20 to 30 letters and digits.
    private static let nonceLength = 28

    let scheme: OAuth1Scheme
    let context: SchemeContext
    let keeper: TokenKeeper
    private let grant: OAuth1Scheme.Grant
    private let signer: OAuth1Signer
    /// Seconds to add to our clock.
    private let skew: Atomic<Int>

    init(scheme: OAuth1Scheme, context: SchemeContext) throws(AuthError) {
        self.scheme = scheme
        self.context = context
        grant = scheme.grant(named: context.account.grant)
        signer = OAuth1Signer(
            method: scheme.signature, transmission: scheme.transmission, realm: scheme.realm,
            consumerKey: try context.secret("consumer_key"), consumerSecret: try context.secret("consumer_secret"))
        var seed = Tokens(access: nil)
        if ["token", "token_secret"].contains(where: { context.secrets[$0]?.nonEmpty != nil }) {
            seed = Tokens(access: try context.secret("token"), secret: try context.secret("token_secret"))
        }
        let issuer = try scheme.accessTokenURL.map { url throws(AuthError) in
            try context.address(url, key: "access_token_url")
        }
        let owner = grant == .twoLegged ? [grant.rawValue] : context.secrets["username"].map { [$0] }
        keeper = try TokenKeeper(context, issuer: issuer, seed: seed, owner: owner)
        skew = Atomic(try keeper.vault.values()["clock_skew"].flatMap { Int($0) } ?? 0)
    }

    var vault: Vault { keeper.vault }
    var appIdentifier: String { signer.consumerKey }

    private var renewal: Renewal {
        guard let user = context.secrets["username"], let password = context.secrets["password"] else {
            return Renewal()
        }
        return Renewal(logIn: { () throws(AuthError) in try self.exchange(username: user, password: password) })
    }

    func requireCredentials() throws(AuthError) {
        if grant != .twoLegged { try keeper.requireCredentials(renewal) }
    }

    func authorize(_ request: Request) throws -> Request {
        signed(request, tokens: grant == .twoLegged ? keeper.tokens : try keeper.current(renewal))
    }

    func recover(from refusal: Response, to rejected: Request) throws -> Recovery {
        if try learnSkew(from: refusal, to: rejected) { return .retry }
        if TokenReply(refusal, from: rejected.url, context: context).errorCode == "timestamp_refused" {
            return .fail("The provider refused the request's timestamp. Set this machine's clock.")
        }
        guard let token = OAuth1Signer.parameter("oauth_token", of: rejected) else {
            return .needsLogin("Check 'consumer_key' and 'consumer_secret'.")
        }
        return try keeper.recover(rejected, by: renewal) { $0.access == token }
    }

    /// Sends one leg of a login, and once more if the clock was to blame.
    func send(_ request: Request, tokens: Tokens = Tokens(access: nil), extra: Form = []) throws(AuthError)
        -> TokenReply
    {
        let first = signed(request, tokens: tokens, extra: extra)
        let reply = try context.exchange(first)
        guard [400, 401, 403].contains(reply.response.status), try learnSkew(from: reply.response, to: first) else {
            return reply
        }
        return try context.exchange(signed(request, tokens: tokens, extra: extra))
    }

    private func signed(_ request: Request, tokens: Tokens, extra: Form = []) -> Request {
        signer.signed(
            request, tokens: tokens, nonce: context.environment.randomness.lettersAndDigits(Self.nonceLength),
            timestamp: context.now.epochSeconds + skew.load(ordering: .relaxed), extra: extra)
    }

    /// True if the request's timestamp was far from the server's time. It goes by the timestamp that was sent, since
    /// another thread may have learnt the skew meanwhile.
    private func learnSkew(from refusal: Response, to rejected: Request) throws(AuthError) -> Bool {
        guard let serverTime = refusal.date?.epochSeconds,
            let sent = OAuth1Signer.parameter("oauth_timestamp", of: rejected).flatMap({ Int($0) }),
            abs(serverTime - sent) > Self.skewTolerance
        else { return false }
        let offset = serverTime - context.now.epochSeconds
        skew.store(offset, ordering: .relaxed)
        try vault.update(["clock_skew": String(offset)])
        return true
    }
}
