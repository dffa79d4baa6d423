import SocialSyncHTTP
import SocialSyncJSON
import Synchronization

/// What a value can see while it is worked out.
package struct Scope: Sendable {
    /// What `$` stands for.
    package var record: JSONNode?
    /// The reply's whole body.
    package let page: JSONNode?
    private let surroundings: Surroundings

    /// Shared, since a scope is copied for every record.
    private final class Surroundings: Sendable {
        let variables: [String: String]
        let response: Response?
        let tables = Mutex<[ObjectIdentifier: [String: Datum]]>([:])

        init(variables: [String: String], response: Response?) {
            self.variables = variables
            self.response = response
        }
    }

    /// `variables` are such as `vars.server`, `me.id` and `secrets.token`. `$` starts at `page`.
    package init(variables: [String: String], response: Response? = nil, page: JSONNode? = nil) {
        surroundings = Surroundings(variables: variables, response: response)
        self.page = page
        record = page
    }

    var response: Response? { surroundings.response }

    /// The target of `rel="next"` in the reply's `Link` header.
    package var nextLink: String? {
        Link.all(in: response?.headers["Link"] ?? "").first { $0.relations.contains("next") }?.target
    }

    subscript(name: String) -> String? { surroundings.variables[name]?.nonEmpty }

    /// Built once for a reply, since each of its records may look something up in it.
    func table(for lookup: Lookup) -> [String: Datum] {
        if let known = surroundings.tables.withLock({ $0[ObjectIdentifier(lookup)] }) { return known }
        let table = lookup.table(in: self)
        surroundings.tables.withLock { $0[ObjectIdentifier(lookup)] = table }
        return table
    }

    package func at(_ record: JSONNode?) -> Scope {
        var scope = self
        scope.record = record
        return scope
    }
}
