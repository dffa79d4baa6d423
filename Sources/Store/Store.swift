import SocialSyncRecords
import SocialSyncSupport

/// The output database. Its methods write inside the caller's `transaction`.
package final class Store {
    package let database: Database
    /// The number of the last migration that the file has had. Only a store for reading can be behind this build.
    package let version: Int
    private var tables: [Kind: RecordTable] = [:]
    /// Sparse copies already dealt with, such as the author of every post on a page.
    private var recentCopies: [Int: Int] = [:]
    private var recentNetwork = ""
    private var savedSinceIndexing = 0

    init(_ database: Database, version: Int) {
        self.database = database
        self.version = version
    }

    package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        do {
            return try database.transaction(body)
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
