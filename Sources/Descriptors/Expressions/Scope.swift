import SocialSyncHTTP
import SocialSyncJSON

/// What a value can see while it is worked out.
package struct Scope: Sendable {
    /// What `$` stands for.
    package var record: JSONNode?
    /// The reply's whole body.
    package var page: JSONNode?
    private let surroundings: Surroundings

    /// Shared, since a scope is copied for every record.
    private final class Surroundings: Sendable {
        let names: [String: String]
        let response: Response?

        init(names: [String: String], response: Response?) { (self.names, self.response) = (names, response) }
    }

    /// `names` are such as `vars.server`, `me.id` and `secrets.token`. `$` starts at `page`.
    package init(names: [String: String], response: Response? = nil, page: JSONNode? = nil) {
        surroundings = Surroundings(names: names, response: response)
        self.page = page
        record = page
    }

    var response: Response? { surroundings.response }

    /// The target of `rel="next"` in the reply's `Link` header.
    package var nextLink: String? {
        Link.all(in: response?.headers["Link"] ?? "").first { $0.relations.contains("next") }?.target
    }

    subscript(name: String) -> String? { surroundings.names[name]?.nonEmpty }

    package func at(_ record: JSONNode?) -> Scope {
        var scope = self
        scope.record = record
        return scope
    }
}
