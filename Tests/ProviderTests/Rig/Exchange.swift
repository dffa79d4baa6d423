import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport

/// One request that must be sent, with exactly these parameters, and the invented reply to it.
struct Exchange: Sendable {
    let method: String
    let target: String
    let reply: Response
    /// Replaces the provider's check of the credentials.
    var accepts: (@Sendable (Request) -> Bool)?

    /// `next` is sent as a `Link` header.
    static func get(_ target: String, _ json: String, status: Int = 200, next: String? = nil, headers: Headers = [:])
        -> Exchange
    {
        var headers = headers
        headers["Link"] = next.map { #"<https://ignored.example/>; rel="prev", <\#($0)>; rel="next""# }
        return Exchange(method: "GET", target: target, reply: Response(json: json, status: status, headers: headers))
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
            && Form(parsing: query ?? "").sortedPairs == request.url.parameters.sortedPairs
    }
}
