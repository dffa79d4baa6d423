import SocialSyncRecords

/// The one way that a person, post or item reaches the database, wherever the copy came from.
///
/// It finds the record's row, lets `RecordMerge` decide what that becomes, and writes the outcome inside the caller's
/// transaction.
final class RecordWriter {
    private static let mostRecentCopies = 4096

    private let database: Database
    private var tables: [Kind: RecordTable] = [:]
    /// The row of each sparse copy that was just saved, by digest. Every post of a page may bring the same author.
    private var recentCopies: [Int: Int] = [:]
    private var recentNetwork = ""
    /// How many records have been saved, whether or not they changed anything.
    private(set) var savedCount = 0

    init(_ database: Database) { self.database = database }

    /// Stores the record and those nested in it, and returns the id of its row.
    func save(_ record: Record, network: String, now: String) throws -> Int {
        // A tombstone may be that of a recent copy, which would then have something new to tell.
        if network != recentNetwork || recentCopies.count > Self.mostRecentCopies || record.isTombstone {
            forgetRecentCopies()
            recentNetwork = network
        }
        if record.isPartial, let id = recentCopies[record.digest] { return id }
        let id = try write(record, network: network, now: now)
        savedCount += 1
        if record.isPartial, !record.isTombstone { recentCopies[record.digest] = id }
        return id
    }

    /// Call it when rows may have gone: after a rollback, or another program's commit.
    func forgetRecentCopies() { recentCopies = [:] }

    private func write(_ record: Record, network: String, now: String) throws -> Int {
        let table = try table(for: record.kind)
        var found = try table.find(record, network: network)
        if let found, found.isIntact, RecordMerge.isRepeat(record, ofDigest: found.digest, isFull: found.isFull) {
            return found.id
        }
        let values = try record.cells.map { try value(of: $0, network: network, now: now) }
        if let answered = record.details.answered { _ = try save(answered, network: network, now: now) }
        // A post may be nested in itself, by way of a quote, and then it has just been stored.
        if found == nil, record.nestsOwnKind { found = try table.find(record, network: network) }

        guard let id = found?.id, let stored = try table.row(id) else {
            let merge = RecordMerge(record, values: values, over: nil, now: now)
            let id = try table.insert(merge.row, of: record, network: network, now: now)
            try table.details.add(record.details, to: id, now: now)
            return id
        }
        let merge = RecordMerge(record, values: values, over: stored, now: now)
        try table.details.merge(record.details, into: id, authority: merge.authority, now: now)
        if merge.row != stored {
            try table.update(id, to: merge.row, now: now)
            try table.add(merge.revisions, to: id, now: now)
            try SearchIndex.noteChange(of: record.kind, id: id, from: stored, to: merge.row, in: database)
        }
        return id
    }

    /// Saves a nested record, to get its id. Nil where the copy has no say.
    private func value(of cell: Cell, network: String, now: String) throws -> SQLValue? {
        guard case .record(let nested) = cell else { return cell.plainValue }
        return .integer(try save(nested, network: network, now: now))
    }

    private func table(for kind: Kind) throws -> RecordTable {
        if let table = tables[kind] { return table }
        let table = try RecordTable(kind, in: database)
        tables[kind] = table
        return table
    }
}

extension Record {
    fileprivate var nestsOwnKind: Bool {
        if details.answered != nil { return true }
        return cells.contains { if case .record(let nested) = $0 { nested.kind == kind } else { false } }
    }
}
