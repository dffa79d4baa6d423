import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncRecords
import SocialSyncSupport

/// What one reply holds: its records in the provider's order, and what it says of further pages.
package struct Page: Sendable {
    package struct Row: Sendable {
        package enum Outcome: Sendable {
            case entry(Entry)
            /// No shape is for it.
            case skipped
            case rejected(Reject)
        }

        package var outcome: Outcome
        /// Its entry's key, which a rejected record may have too.
        package var key: String?
        package var mark: Mark?
        /// When it was added, or else made.
        package var time: Instant?

        package var entry: Entry? { if case .entry(let entry) = outcome { entry } else { nil } }
        package var reject: Reject? { if case .rejected(let reject) = outcome { reject } else { nil } }
    }

    package var rows: [Row] = []
    /// The next page's link or cursor, or for `max_id` the last record's value.
    package var next: String?
    package var hasMore: Bool?
    package var pageCount: Int?
    package var total: Int?

    package static let empty = Page(hasMore: false)
}

/// A reply that is not the list it should be.
package struct UnreadablePage: Error, CustomStringConvertible {
    package let description: String
    /// The descriptor does not fit the records, so asking again would only cost another request.
    package var isLasting = false
}

extension Page {
    /// `scope` starts at the reply.
    package init(_ stream: StreamDefinition, shapes: [Shape], in scope: Scope) throws(UnreadablePage) {
        let mapper = RecordMapper(shapes: shapes)
        let (nodes, isSingle) = try Self.records(of: stream, in: scope)
        rows = nodes.map { Row(stream, mapper: mapper, in: scope.at($0)) }
        let reasons = rows.compactMap(\.reject?.reason)
        if isSingle, let reason = reasons.first { throw UnreadablePage(description: "it is not a record: \(reason)") }
        if stream.since != nil, rows.count(where: { $0.entry != nil }) > 1, rows.allSatisfy({ $0.mark == nil }) {
            throw UnreadablePage(description: "'since.from' matches no record", isLasting: true)
        }
        readPaging(stream, records: nodes, in: scope)
    }

    /// Why the page cannot count, if it has several records and every one was rejected.
    package var wholeRejection: String? {
        rows.count > 1 && rows.allSatisfy { $0.reject != nil } ? rows.first?.reject?.reason : nil
    }

    static func records(
        of stream: StreamDefinition, in scope: Scope
    ) throws(UnreadablePage) -> (nodes: [JSONNode], isSingle: Bool) {
        if stream.emptyWhen?.holds(in: scope) == true { return ([], false) }
        let path: JSONPath? = if case .path(let path) = stream.records { path } else { nil }
        let name = "'records'" + (path.map { " (\($0))" } ?? "")
        switch stream.records.datum(in: scope) {
        case .node(let node) where node.kind == .array: return (node.elements, false)
        case .node(let node) where node.kind == .object && stream.allowsSingle: return ([node], true)
        case .list(let members): return (members.compactMap(\.asNode), false)
        case nil:
            if stream.records.hasList(in: scope) { return ([], false) }
            throw UnreadablePage(description: "\(name) is missing")
        default: throw UnreadablePage(description: "\(name) is not a list")
        }
    }

    private mutating func readPaging(_ stream: StreamDefinition, records: [JSONNode], in scope: Scope) {
        let paging = stream.paging
        hasMore = paging.more?.text(in: scope).map { !["false", "0"].contains($0.lowercased()) }
        total = paging.total?.datum(in: scope)?.int.flatMap { (0...Int(Int32.max)).contains($0) ? $0 : nil }
        switch paging.style {
        case .single, .offset: break
        case .link: next = scope.nextLink
        case .url(let value): next = value.text(in: scope)
        case .cursor(let value, let end): next = value.datum(in: scope)?.identifier.flatMap { $0 == end ? nil : $0 }
        case .page(_, let pages): pageCount = pages?.datum(in: scope)?.int
        case .maxID(let from?, _, _): next = records.reversed().lazy.compactMap { from.text(in: scope.at($0)) }.first
        case .maxID(nil, _, _):
            next =
                rows.reversed().lazy.compactMap {
                    if case .id(let id) = $0.mark { id } else { $0.entry?.record.remoteID }
                }.first
        }
    }
}

extension Page.Row {
    fileprivate init(_ stream: StreamDefinition, mapper: RecordMapper, in scope: Scope) {
        outcome = .skipped
        mark = stream.since?.from.datum(in: scope)?.mark
        guard let choice = stream.shapes.first(where: { $0.when?.holds(in: scope) ?? true }) else { return }
        let shape = mapper.shapes[choice.shape]
        key = stream.entry.key?.datum(in: scope)?.identifier
        do throws(Failure) {
            let record = try mapper.record(by: shape, in: scope.at(choice.from.datum(in: scope)?.node))
            guard let key = stream.entry.key == nil ? record.remoteID : key else {
                throw Failure("'entry.key' is absent")
            }
            var entry = Entry(key: key, record: record)
            entry.addedAt = stream.entry.addedAt?.datum(in: scope)?.timeText
            entry.attributes = stream.entry.attributes.json(in: scope)
            entry.version = stream.entry.version?.text(in: scope)
            (self.key, outcome) = (key, .entry(entry))
            time = (entry.addedAt ?? record["created_at"]).flatMap(Instant.init(parsing:))
        } catch {
            outcome = .rejected(
                Reject(reason: error.description, raw: scope.record?.raw ?? [], keepsRaw: shape.keepsRaw))
        }
    }
}
