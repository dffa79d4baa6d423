import SocialSyncRecords
import SocialSyncSupport

/// The output database. Its methods write inside the caller's `transaction`.
package final class Store {
    /// Declared first, so that its connection closes before the last one, which removes the log.
    private let checkpointer: Checkpointer
    package let database: Database
    private var tables: [Kind: RecordTable] = [:]
    /// Sparse copies already dealt with, such as the author of every post on a page.
    private var recentCopies: [Int: Int] = [:]
    private var recentNetwork = ""
    private var savedSinceIndexing = 0

    package init(_ database: Database) { (self.database, checkpointer) = (database, Checkpointer(path: database.path)) }

    package convenience init(path: String) throws { self.init(try FileFormat.output.open(path)) }

    /// Nil if no sync has run yet.
    package static func reading(path: String) throws -> Store? {
        try FileFormat.output.openForReading(path).map(Store.init)
    }

    package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        do {
            let result = try database.transaction(body)
            checkpointer.noteCommit()
            return result
        } catch {
            recentCopies = [:]
            throw error
        }
    }

    /// Stores the record and those nested in it, and returns its id.
    package func save(_ record: Record, network: String, now: String) throws -> Int {
        if network != recentNetwork || recentCopies.count > 4096 { (recentCopies, recentNetwork) = ([:], network) }
        if record.isPartial, let id = recentCopies[record.digest] { return id }
        let table = try tables[record.kind] ?? RecordTable(record.kind, in: database)
        tables[record.kind] = table
        let id = try table.save(record, network: network, now: now) { try save($0, network: network, now: now) }
        checkpointer.noteRecord()
        savedSinceIndexing += 1
        if record.isPartial { recentCopies[record.digest] = id }
        return id
    }

    /// Call it between transactions. A batch is indexed while its rows are still in the system's cache.
    package func indexIfBatchIsFull() throws {
        guard savedSinceIndexing >= SearchIndex.batchSize else { return }
        savedSinceIndexing = 0
        try SearchIndex.catchUp(in: database)
    }
}
