import SocialSyncRecords
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@testable import SocialSyncStore

/// A key stands for one entry of its list, whichever way the list is filed.
struct KeyIndexTests {
    private let list = ListKey(account: "a", stream: "list")
    private let store: Store

    init() throws {
        store = try Store.temporary()
        try store.database.execute(script: "INSERT INTO accounts (name, provider, network) VALUES ('a', 'test', 'one')")
    }

    private static func entry(_ id: String, key: String? = nil, kind: Kind = .person) -> Entry {
        let record = Record(
            kind: kind, type: "", remoteID: id, cells: kind.columns.map { _ in .null }, details: Details(), raw: nil,
            isPartial: false)
        return Entry(key: key ?? id, record: record)
    }

    private func save(_ entries: [Entry], network: String = "one", generation: Int = 1) throws -> Int {
        try store.transaction {
            try EntryWriter(
                store: store, list: list, role: "followers", network: network, generation: generation,
                now: Instant(milliseconds: 0)
            ).save(entries, notesSightings: true)
        }
    }

    private func listed(_ column: String) throws -> [String] {
        try store.database.rows("SELECT \(column) FROM entries WHERE removed_at IS NULL ORDER BY id") {
            $0[0].text ?? ""
        }
    }

    @Test func aListOfRemoteIDsIsFiledByRecord() throws {
        #expect(try save([Self.entry("9"), Self.entry("1"), Self.entry("9")]) == 2)
        #expect(try save([Self.entry("5"), Self.entry("1")], generation: 2) == 1)
        #expect(try listed("key || ':' || by_record") == ["9:1", "1:1", "5:1"])
        // The row of "9" has the id 1, and that of "1" the id 2.
        #expect(try store.lastSeenGenerations(of: ["9", "1", "2", nil], in: list) == [1, 2, nil, nil])
    }

    @Test(arguments: [
        (entry("other", key: "7"), "one"), (entry("7", kind: .post), "one"), (entry("7", kind: .item), "one"),
        (entry("7"), "two"),
    ])
    func aKnownKeyWithAnotherRecordIsStillTheSameEntry(entry: Entry, network: String) throws {
        #expect(try save([Self.entry("7"), Self.entry("8")]) == 2)
        #expect(try save([entry], network: network, generation: 2) == 0)
        #expect(try store.lastSeenGenerations(of: ["7", "8"], in: list) == [2, 1])
        #expect(try save([Self.entry("9"), Self.entry("8"), Self.entry("7")], generation: 3) == 1)
        #expect(try listed("key") == ["7", "8", "9"])
    }

    @Test func aRemovedEntryThatTheUserBringsBackIsNotDoubled() throws {
        #expect(try save([Self.entry("7"), Self.entry("8")]) == 2)
        try store.database.run("UPDATE entries SET removed_at = at WHERE key = '7'")
        #expect(try save([Self.entry("9", key: "own")]) == 1)
        try store.database.run("UPDATE entries SET removed_at = NULL")
        #expect(try save([Self.entry("7"), Self.entry("8")]) == 0)
        #expect(try listed("key") == ["7", "8", "own"])
    }

    @Test func anyMixOfPagesKeepsEachKeyOnce() throws {
        for seed in 0..<30 {
            try store.database.run("DELETE FROM entries")
            let chance = SeededRandomness(seed: seed)
            var lastSeen: [String: Int] = [:]
            for generation in 1...8 {
                let page = (0..<4).map { _ -> Entry in
                    let key = String(chance.number(in: 1...12))
                    return Self.entry(
                        chance.chance(0.03) ? "other" : key, key: key, kind: chance.chance(0.03) ? .post : .person)
                }
                let new = Set(page.map(\.key)).subtracting(lastSeen.keys)
                #expect(
                    try save(page, network: chance.chance(0.1) ? "two" : "one", generation: generation) == new.count)
                for entry in page { lastSeen[entry.key] = generation }
                let keys = (1...12).map(String.init)
                #expect(try store.lastSeenGenerations(of: keys, in: list) == keys.map { lastSeen[$0] })
            }
            #expect(try listed("key").sorted() == lastSeen.keys.sorted())
        }
    }

    @Test func findingAnEntryReadsNoOther() throws {
        let plan = try store.database.rows("EXPLAIN QUERY PLAN SELECT pass FROM entries WHERE \(EntryWriter.isInSlot)")
        {
            $0["detail"].text ?? ""
        }
        #expect(plan.joined().contains("entries_by_key (walk_id=? AND <expr>=?)"))
    }
}
