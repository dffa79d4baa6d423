import SocialSyncDescriptors
import SocialSyncHTTP

/// Where a credential goes in a request: a scheme's `headers` and `query`.
struct Placement: Sendable {
    private var headers: NamedValues
    private let query: NamedValues

    init(_ section: Section, values: ValueReader) {
        headers = values.headers(section["headers"])
        query = values.namedValues(section["query"])
    }

    var isEmpty: Bool { headers.members.isEmpty && query.members.isEmpty }

    /// RFC 6750's header, unless the descriptor says otherwise.
    var orBearer: Placement {
        guard isEmpty, let bearer = try? Template(parsing: "Bearer {access_token}") else { return self }
        var placement = self
        placement.headers.members = [("Authorization", .template(bearer))]
        return placement
    }

    /// Replaces what is there, since a provider's next-page link may repeat an old credential.
    func applied(to request: Request, in scope: Scope) -> Request {
        var request = request
        for (name, value) in headers.pairs(in: scope) { request.headers[name] = value }
        for (name, value) in query.pairs(in: scope) { request.url[parameter: name] = value }
        return request
    }

    func isApplied(to request: Request, in scope: Scope) -> Bool {
        headers.pairs(in: scope).allSatisfy { request.headers[$0.name] == $0.value }
            && query.pairs(in: scope).allSatisfy { request.url[parameter: $0.name] == $0.value }
    }
}
