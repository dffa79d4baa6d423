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
        /// It is dated well after the reply that it came in.
        package var isFromFuture = false
        /// It is part of a thread, and meets the stream's `entry_when`.
        package var isListedContext = false
        /// Set where its shape has a `detail`.
        package var detail: DetailNeed?

        /// Whether it may steer a walk. One that is skipped, rejected or from the future may stand anywhere in the list.
        package var isTrusted: Bool { if case .entry = outcome { !isFromFuture } else { false } }

        package var entry: Entry? { if case .entry(let entry) = outcome { entry } else { nil } }
        package var reject: Reject? { if case .rejected(let reject) = outcome { reject } else { nil } }
    }

    /// What the reply's want of records can be taken for.
    package enum Standing: Sendable {
        case list
        /// The descriptor's rule says that this is the end.
        case emptyByRule
        /// A 204, which says that there is nothing to send, and not that the list is empty.
        case noContent
        /// The descriptor's rule says that the provider serves no more, which tells nothing of the rest.
        case capped

        /// Whether a walk that ends here has seen the whole list.
        package var isTrueEnd: Bool { self == .list || self == .emptyByRule }
        package var isByRule: Bool { self == .emptyByRule || self == .capped }
    }

    /// Clocks differ a little, so only a record that is further ahead than this is from the future.
    private static let clockTolerance = Duration.minutes(5)

    package var rows: [Row] = []
    /// The next page's link or cursor, or for `max_id` the last trusted record's value.
    package var next: String?
    /// For `max_id`, the value of the last record that has one, if that record is not trusted.
    package var untrustedNext: String?
    package var hasMore: Bool?
    package var pageCount: Int?
    package var total: Int?
    package var standing = Standing.list
    /// When the reply was made, by the provider's clock where it tells.
    package var date = Instant.distantFuture

    package static let empty = Page(hasMore: false, standing: .emptyByRule)
    package static let noContent = Page(hasMore: false, standing: .noContent)
    package static let capped = Page(hasMore: false, standing: .capped)
}

/// A reply that is not the list it should be.
package struct UnreadablePage: Error, CustomStringConvertible {
    package let description: String
    /// The descriptor does not fit the records, so asking again would only cost another request.
    package var isLasting = false
}

extension Page {
    /// `scope` starts at the reply.
    package init(_ stream: StreamDefinition, shapes: [Shape], in scope: Scope, date: Instant) throws(UnreadablePage) {
        self.date = date
        let mapper = RecordMapper(shapes: shapes, isContext: stream.type == .context)
        let (nodes, isSingle) = try Self.records(of: stream, in: scope)
        let horizon = date + Self.clockTolerance
        rows = nodes.map { Row(stream, mapper: mapper, horizon: horizon, in: scope.listing($0)) }
        let reasons = rows.compactMap(\.reject?.reason)
        if isSingle, let reason = reasons.first { throw UnreadablePage(description: "it is not a record: \(reason)") }
        // A tombstone often has nothing but its id.
        let liveRows = rows.count { $0.entry?.record.isTombstone == false }
        if stream.since != nil, liveRows > 1, rows.allSatisfy({ $0.mark == nil }) {
            throw UnreadablePage(description: "'since.from' matches no record", isLasting: true)
        }
        readPaging(stream, records: nodes, in: scope)
    }

    /// Why the page cannot count, if it has several records and every one was rejected.
    package var wholeRejection: String? {
        rows.count > 1 && rows.allSatisfy { $0.reject != nil } ? rows.first?.reject?.reason : nil
    }

    /// Whether the records plainly rise from the first to the last. Nil if there are too few to tell.
    package func isOldestFirst(in stream: StreamDefinition) -> Bool? {
        let marks = rows.filter(\.isTrusted).compactMap { row in
            stream.entry.addedAt == nil ? row.mark : row.mark ?? row.time.map(Mark.time)
        }
        guard marks.count >= 4, marks.first != marks.last else { return nil }
        return zip(marks, marks.dropFirst()).allSatisfy { $0 <= $1 } && Set(marks).count >= 4
    }

    static func records(
        of stream: StreamDefinition, in scope: Scope
    ) throws(UnreadablePage) -> (nodes: [JSONNode], isSingle: Bool) {
        let (nodes, isSingle) = try listed(by: stream, in: scope)
        guard stream.hasDetails else { return (nodes, isSingle) }
        // A bare id has no place for its detail.
        let objects = nodes.map { node in
            guard node.kind == .string || node.kind == .number else { return node }
            return (try? JSONNode(parsing: #"{"id":"#.bytes + node.raw + "}".utf8)) ?? node
        }
        return (objects, isSingle)
    }

    private static func listed(
        by stream: StreamDefinition, in scope: Scope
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
            if stream.reply.hasEmptyList(at: stream.records, in: scope) { return ([], false) }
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
        case .maxID(let from, _, _):
            func value(at index: Int) -> String? {
                if let from { return from.text(in: scope.at(records[index])) }
                return if case .id(let id) = rows[index].mark { id } else { rows[index].entry?.record.remoteID }
            }
            for index in rows.indices.reversed() where next == nil {
                if rows[index].isTrusted {
                    next = value(at: index)
                } else {
                    untrustedNext = untrustedNext ?? value(at: index)
                }
            }
        }
    }
}

extension Page.Row {
    fileprivate init(_ stream: StreamDefinition, mapper: RecordMapper, horizon: Instant, in scope: Scope) {
        self.init(by: stream.shapes, entry: stream.entry, mapper: mapper, notesDetail: stream.hasDetails, in: scope)
        mark = stream.since?.from.datum(in: scope)?.mark
        guard let entry else { return }
        isListedContext = stream.entryWhen?.holds(in: scope) == true
        time = (entry.addedAt ?? entry.record["created_at"]).flatMap(Instant.init(parsing:))
        let order = if case .time(let marked) = mark { marked } else { time }
        isFromFuture = order.map { $0 > horizon } == true
    }

    /// Only the outcome and the key, which a reply's records and an export's have alike.
    init(
        by choices: [ShapeChoice], entry mapping: StreamDefinition.EntryMapping, mapper: RecordMapper,
        notesDetail: Bool = false, in scope: Scope
    ) {
        outcome = .skipped
        guard let choice = choices.first(where: { $0.when?.holds(in: scope) ?? true }) else { return }
        let shape = mapper.shapes[choice.shape]
        key = mapping.key?.datum(in: scope)?.identifier
        do throws(Failure) {
            let listed = scope.at(choice.from.datum(in: scope)?.node)
            let record = try mapper.record(by: shape, in: listed)
            guard let key = mapping.key == nil ? record.remoteID : key else {
                throw Failure("'entry.key' is absent")
            }
            var entry = Entry(key: key, record: record)
            entry.addedAt = mapping.addedAt?.datum(in: scope)?.timeText
            entry.attributes = mapping.attributes.json(in: scope)
            entry.version = mapping.version?.text(in: scope)
            entry.match = mapping.match
            self.key = key
            outcome = .entry(entry)
            if notesDetail { detail = DetailNeed(record, by: choice.shape, among: mapper.shapes, in: listed) }
        } catch {
            outcome = .rejected(
                Reject(reason: error.description, raw: scope.record?.raw ?? [], keepsRaw: shape.keepsRaw))
        }
    }
}
