/// A view that can be written out whole.
package enum Export: String, CaseIterable, Sendable {
    case timeline, collection, follows

    private var time: String {
        switch self {
        case .timeline: "at"
        case .collection: "coalesce(added_at, first_seen_at)"
        case .follows: "first_seen_at"
        }
    }

    /// Newest first.
    package func statement(for filter: Filter) -> (sql: String, values: [SQLValue]) {
        var bound = BoundValues()
        let accounts = filter.accounts.isEmpty ? "1" : "account IN (\(bound.add(filter.accounts)))"
        let others = filter.conditions(network: "network", time: time, bound: &bound)
        return ("SELECT * FROM \(rawValue) WHERE \(accounts)\(others) ORDER BY \(time) DESC", bound.values)
    }
}
