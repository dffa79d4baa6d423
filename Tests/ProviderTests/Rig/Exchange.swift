import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport

/// One request that must be sent, and the invented reply to it. It may have more parameters: the replays check those.
struct Exchange: Sendable {
    let method: String
    let target: String
    let reply: Response
    /// Replaces the provider's check of the credentials.
    var accepts: (@Sendable (Request) -> Bool)?

    static func get(_ target: String, _ body: String) -> Exchange {
        Exchange(method: "GET", target: target, reply: Response(json: body))
    }

    static func post(
        _ target: String, _ body: String, status: Int = 200, if accepts: @escaping @Sendable (Request) -> Bool
    )
        -> Exchange
    {
        Exchange(method: "POST", target: target, reply: Response(json: body, status: status), accepts: accepts)
    }

    func only(if accepts: @escaping @Sendable (Request) -> Bool) -> Exchange {
        Exchange(method: method, target: target, reply: reply, accepts: accepts)
    }

    func matches(_ request: Request) -> Bool {
        let (path, query) = target.cut(at: "?")
        return method == request.method && path == request.url.path
            && Form(parsing: query ?? "").pairs.allSatisfy { request.url[parameter: $0.name] == $0.value }
    }
}
