import SocialSyncRecords
import SocialSyncSupport

/// Writes one kind of record, by the rules for full and sparse copies.
final class RecordTable {
    private struct Stored {
        let id: Int
        let digest: Int
        let isFull: Bool
    }

    private let kind: Kind
    private let database: Database
    private let details: DetailTables
    private let find, read, insert, update: Statement

    init(_ kind: Kind, in database: Database) throws {
        (self.kind, self.database) = (kind, database)
        details = try DetailTables(kind, in: database)
        let identity = ["network", "remote_id"] + (kind == .item ? ["type"] : [])
        let contents = kind.columns.map(\.name) + ["raw"]
        let changing = contents + ["seen_in_full", "digest", "updated_at"]
        let inserted = changing + ["first_seen_at"] + identity
        func list(_ names: [String], _ ending: String = "", by separator: String = ", ") -> String {
            names.map { $0 + ending }.joined(separator: separator)
        }
        find = try database.statement(
            "SELECT id, digest, seen_in_full FROM \(kind.table) WHERE \(list(identity, " = ?", by: " AND "))")
        read = try database.statement("SELECT \(list(contents)) FROM \(kind.table) WHERE id = ?")
        insert = try database.statement(
            "INSERT INTO \(kind.table) (\(list(inserted))) VALUES (\(list(inserted.map { _ in "?" })))")
        update = try database.statement("UPDATE \(kind.table) SET \(list(changing, " = ?")) WHERE id = ?")
    }

    func save(_ record: Record, network: String, now: String, saveNested: (Record) throws -> Int) throws -> Int {
        let identity: [SQLValue] =
            [.text(network), .text(record.remoteID)] + (kind == .item ? [.text(record.type)] : [])
        func lookUp() throws -> Stored? {
            try find.firstRow(identity) { Stored(id: $0[0].int ?? 0, digest: $0[1].int ?? 0, isFull: $0[2].int == 1) }
        }
        var stored = try lookUp()
        if let stored, stored.digest == record.digest, stored.isFull || record.isPartial { return stored.id }
        var nestsOwnKind = false
        var values = try record.cells.map { cell -> SQLValue? in
            switch cell {
            case .unmapped: return nil
            case .null: return .null
            case .text(let text): return .text(text)
            case .integer(let number): return .integer(number)
            case .record(let nested):
                nestsOwnKind = nestsOwnKind || nested.kind == kind
                return .integer(try saveNested(nested))
            }
        }
        values.append(record.raw.map(SQLValue.utf8))
        // A post may be nested in itself, by way of a quote.
        if nestsOwnKind { stored = try lookUp() }
        if let stored {
            try change(stored, to: record, values: values, now: now)
            return stored.id
        }
        let bookkeeping: [SQLValue] = [
            .integer(record.isPartial ? 0 : 1), .integer(record.digest), .text(now), .text(now),
        ]
        try insert.run(values.map { $0 ?? .null } + bookkeeping + identity)
        let id = database.lastInsertedID
        try details.add(record.details, to: id, now: now)
        return id
    }

    /// `values` are the mapped columns, then the raw JSON; nil where the shape has no say.
    private func change(_ stored: Stored, to record: Record, values: [SQLValue?], now: String) throws {
        guard let old = try read.firstRow([.integer(stored.id)], read: \.values) else { return }
        let onlyFills = record.isPartial && stored.isFull
        var merged = zip(old, values).map { old, new -> SQLValue in
            guard let new else { return old }
            return record.isPartial && (new.isNull || (onlyFills && !old.isNull)) ? old : new
        }
        // Raw JSON is only ever that of the fullest copy, or none if that copy's shape opts out.
        if onlyFills { merged[merged.count - 1] = old[old.count - 1] }
        try details.replace(
            with: record.details, of: stored.id, now: now, sparse: record.isPartial, onlyFills: onlyFills)
        if onlyFills, merged == old { return }
        for (index, column) in kind.columns.enumerated() where merged[index] != old[index] {
            if column.content == .prose, stored.isFull, !old[index].isNull {
                try database.run(
                    "INSERT INTO revisions VALUES (?, ?, ?, ?, ?)",
                    [.text(kind.rawValue), .integer(stored.id), .text(column.name), old[index], .text(now)])
            }
            if SearchIndex.columns(of: kind).contains(column.name) {
                try SearchIndex.noteEdit(kind, stored.id, in: database)
            }
        }
        // The full copy's digest stays, so that seeing it again does not undo what a sparse copy filled in.
        let digest = onlyFills ? stored.digest : record.digest
        let isFull = stored.isFull || !record.isPartial
        try update.run(merged + [.integer(isFull ? 1 : 0), .integer(digest), .text(now), .integer(stored.id)])
    }
}
