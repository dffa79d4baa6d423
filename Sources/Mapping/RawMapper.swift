import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncRecords
import SocialSyncSupport

/// Maps a row's stored `raw` again. What only the rest of the reply could tell is left unmapped.
///
/// A row does not say what shape made it, so this gives a record for each shape that could have.
package struct RawMapper {
    private let kind: Kind
    private let type: String
    private let remoteID: String
    private let raw: JSONNode
    private let storedAttributes: String?

    /// Nil if `raw` is not JSON.
    package init?(raw: String, kind: Kind, type: String, remoteID: String, attributes: String?) {
        guard let node = try? JSONNode(parsing: raw.bytes) else { return nil }
        self.raw = node
        self.kind = kind
        self.type = type
        self.remoteID = remoteID
        storedAttributes = attributes
    }

    /// As this stream may have listed it.
    package func records(by stream: StreamDefinition, shapes: [Shape], variables: [String: String]) -> [Record] {
        let scope = Scope(variables: variables).at(raw)
        var records: [Record] = []
        for choice in stream.shapes {
            // The condition of a choice with `from` reads the wrapper, which `raw` does not have.
            let (holds, readsReply) = scope.watchingReply { choice.when?.holds(in: $0) ?? true }
            let isDecided = choice.mapsWholeRecord && !readsReply
            if isDecided, !holds { continue }
            guard let record = record(by: shapes[choice.shape], among: shapes, in: scope) else { continue }
            records.append(record)
            if isDecided { break }
        }
        return records
    }

    /// As another record may have nested it, by one of `nested`.
    package func records(by nested: [Shape], shapes: [Shape], variables: [String: String]) -> [Record] {
        let scope = Scope(variables: variables).at(raw)
        return nested.compactMap { record(by: $0, among: shapes, in: scope) }
    }

    /// Nil if the shape would keep no `raw`, or finds another record in it.
    private func record(by shape: Shape, among shapes: [Shape], in scope: Scope) -> Record? {
        guard shape.kind == kind, shape.keepsRaw else { return nil }
        let mapper = RecordMapper(shapes: shapes, lacksReply: true)
        let foundID = mapper.told(in: scope) { shape.id.datum(in: $0)?.identifier ?? "" }
        let foundType = mapper.told(in: scope) { shape.type?.text(in: $0) ?? "" }
        guard (foundID ?? remoteID).bytes == remoteID.bytes, (foundType ?? type) == type else { return nil }

        guard let record = try? mapper.record(remoteID, type: type, by: shape, in: scope, depth: 0, keepsRaw: true)
        else { return nil }
        guard !record.isTombstone, let index = kind.columns.firstIndex(where: { $0.content == .object }),
            case .object(let values) = shape.columns[index], case .unmapped = record.cells[index]
        else { return record }
        var cells = record.cells
        cells[index] = attributes(values, in: scope)
        return Record(
            kind: kind, type: type, remoteID: remoteID, cells: cells, details: record.details, raw: record.raw,
            isPartial: record.isPartial)
    }

    /// The attributes share one column, so those that `raw` cannot tell are carried over from it one by one.
    private func attributes(_ values: NamedValues, in scope: Scope) -> Cell {
        let stored = storedAttributes.flatMap { try? JSONNode(parsing: $0.bytes) }
        var members: [(name: String, value: JSONValue)] = []
        for (name, value) in values.members {
            let (datum, readsReply) = scope.watchingReply { value.datum(in: $0) }
            let json = readsReply ? stored?[name].map(JSONValue.init) : datum?.json
            if let json { members.append((name, json)) }
        }
        return members.isEmpty ? .null : .text(JSONValue.object(members).text)
    }
}
