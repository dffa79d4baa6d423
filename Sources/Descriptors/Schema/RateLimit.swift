import SocialSyncJSON
import SocialSyncSupport

/// One budget that a provider enforces, told by headers, counted locally, or both.
package struct RateLimit: Sendable {
    /// Who shares the budget, narrowest first.
    package enum Sharing: String, CaseIterable, Sendable { case account, app, provider }

    package enum ResetFormat: String, CaseIterable, Sendable {
        case epoch, delay, iso8601
        case epochMilliseconds = "epoch_ms"
    }

    package let name: String
    package let scope: Sharing
    package let isPerEndpoint: Bool
    package let remainingHeader: String?
    package let resetHeader: String?
    package let resetFormat: ResetFormat
    /// At most this many requests in any stretch of `per`.
    package let requests: Int?
    package let per: Duration?

    static func all(in list: Field?) -> [RateLimit] {
        var names: [String] = []
        return (list?.list() ?? []).compactMap { $0.section(.rateLimit) }.map { section in
            let limit = RateLimit(section)
            if names.contains(limit.name) {
                section.field.report("another limit is called '\(limit.name)'. Add a 'name'.")
            }
            names.append(limit.name)
            return limit
        }
    }

    /// The name that a limit has or gets, read without checking it.
    static func name(of limit: JSONNode) -> String {
        if let name = limit["name"]?.text { return name }
        if let header = limit["remaining"]?.text { return header.lowercased() }
        let per = limit["per"]?.text.flatMap(Duration.init(parsing:))
        return "\(limit["requests"]?.int ?? 0) per \(per?.brief ?? "")"
    }

    private init(_ section: Section) {
        scope = section["scope"]?.choice() ?? .account
        isPerEndpoint = section["per_endpoint"]?.bool() ?? false
        remainingHeader = section["remaining"]?.text()
        resetHeader = section["reset"]?.text()
        resetFormat = section["reset_format"]?.choice() ?? .epoch
        requests = section["requests"]?.int(in: 1...1_000_000_000)
        per = (section["requests"] == nil ? section["per"] : section.required("per"))?.duration(
            atLeast: .milliseconds(1))
        name = section["name"]?.text() ?? Self.name(of: section.field.node)
        if section["remaining"] == nil {
            section.forbid(["reset", "reset_format"], because: "a reset needs a 'remaining' header")
            if section["requests"] == nil {
                section.field.report("a rate limit needs 'remaining', or 'requests' and 'per'.")
            }
        }
    }
}
