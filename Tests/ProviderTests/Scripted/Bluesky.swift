import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport

private let createSession = Exchange.post(
    "/xrpc/com.atproto.server.createSession", #"{"accessJwt": "good-token", "refreshJwt": "good-token-refresh"}"#
) { String(utf8: $0.body) == #"{"identifier":"wren.example","password":"app-password"}"# }
private let getSession = Exchange.get(
    "/xrpc/com.atproto.server.getSession", #"{"did": "did:plc:wren", "handle": "wren.example"}"#)

extension ScriptedProvider {
    static let bluesky = ScriptedProvider(
        id: "bluesky", account: #""secrets": {"username": "wren.example", "password": "app-password"}"#,
        standing: [getSession, createSession], accepts: { $0.bears("good-token") },
        faults: [
            FaultCase("posts", 400, #"{"error": "BlockedActor", "message": "Blocked"}"#, [:], .fails("Blocked")),
            FaultCase("me", 400, #"{"error": "InvalidRequest"}"#, [:], .fails("name.bsky.social")),
            FaultCase(
                "home", 429, "{}", ["RateLimit-Remaining": "0", "RateLimit-Reset": "1767346400"], .waits(seconds: 200)),
            FaultCase("home", 502, #"{"error": "UpstreamFailure"}"#, [:], .isRetried()),
        ])
}
