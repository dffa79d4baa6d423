import SocialSyncRecords
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@testable import SocialSyncStore

/// How much a sync caches, and how long it lets the log grow.
struct CheckpointingTests {
    private let folder: ScratchFolder
    private let store: Store

    init() throws {
        folder = try ScratchFolder()
        store = try #require(try Store.lockingForSync(path: folder.path + "/social.db"))
        try store.database.execute(
            script: "INSERT INTO accounts (name, provider, network) VALUES ('a', 'test', 'test')")
    }

    /// Adds 10,000 people. Their ids are so long that their index outgrows the least cache.
    private func addFollowers(id: (Int) -> Int) throws {
        let padding = String(repeating: "0", count: 400)
        let cells = Kind.person.columns.map { _ in Cell.null }
        for page in 0..<100 {
            let entries = (100 * page..<100 * (page + 1)).map { number in
                let key = "\(id(number))\(padding)"
                let person = Record(
                    kind: .person, type: "", remoteID: key, cells: cells, details: Details(), raw: nil, isPartial: false
                )
                return Entry(key: key, record: person)
            }
            let added = try store.transaction {
                try EntryWriter(
                    store: store, list: ListKey(account: "a", stream: "followers"), role: "followers", network: "test",
                    generation: 1, now: Instant(milliseconds: 0)
                ).save(entries, notesSightings: false)
            }
            #expect(added == 100)
        }
    }

    private func cacheKilobytes() throws -> Int { -(try #require(try store.database.int("PRAGMA cache_size"))) }

    private func megabytesBetweenCheckpoints() throws -> Int {
        try #require(try store.database.int("PRAGMA wal_autocheckpoint")) * 8192 / (1 << 20)
    }

    @Test func idsInOrderLeaveTheCacheSmall() throws {
        try addFollowers { 100_000 + $0 }
        #expect(try cacheKilobytes() == 3000)
        #expect(try megabytesBetweenCheckpoints() == 32)
    }

    @Test func scatteredIDsGetALargerCacheAndRarerCheckpoints() throws {
        try addFollowers { Fingerprint([String($0)]).value }
        #expect((6000...20000).contains(try cacheKilobytes()))
        #expect((33...120).contains(try megabytesBetweenCheckpoints()))
    }
}
