import SocialSyncSupport
import SocialSyncTestSupport

/// Compares the database with the modelled provider.
struct Audit {
    private let folder: ScratchFolder
    private let provider: ProviderModel
    private let entries: [String: [StoredEntry]]

    init(folder: ScratchFolder, provider: ProviderModel) throws {
        self.folder = folder
        self.provider = provider
        entries = try StoredEntry.all(in: folder)
    }

    /// After any run: nothing is marked removed more often than it was deleted.
    func checkRemovals() throws {
        for (path, list) in provider.lists {
            let stored = entries[path] ?? []
            for entry in stored where entry.isRemoved {
                let deletions = list.style.kind == .collection ? list.deleted.count { $0.id == entry.id } : 0
                if stored.count(where: { $0.id == entry.id && $0.isRemoved }) > deletions {
                    throw Failure("\(path): the live entry \(entry.id) is marked removed")
                }
            }
            list.mayMislead = !stored.contains { entry in
                entry.isMissed && !entry.isRemoved && list.items.contains { $0.id == entry.id }
            }
        }
    }

    /// After the calm: all that is listed is stored once, and nothing else is live in a collection.
    func checkEntries() throws {
        for path in Set(entries.keys).union(provider.paths).sorted() {
            let list = provider.lists[path]
            let live = (entries[path] ?? []).filter { !$0.isRemoved }.map(\.id)
            let listed = Set(list?.items.map(\.id) ?? [])
            let mayStay = list?.style.kind == .collection ? [] : list?.deleted.map(\.id) ?? []
            if let id = listed.subtracting(live).min() { throw Failure("\(path): \(id) is lost") }
            if Set(live).count != live.count { throw Failure("\(path): an entry is doubled") }
            if let id = Set(live).subtracting(listed).subtracting(mayStay).min() {
                throw Failure("\(path): \(id) should be removed")
            }
        }
    }

    func checkContents() throws {
        try checkEntries()
        for (path, list) in provider.lists {
            // A pinned copy may be older than the record.
            for item in list.items where item.id != list.pinned?.id {
                if entries[path]?.last(where: { $0.id == item.id })?.text != item.text {
                    throw Failure("\(path): the edit of \(item.id) is lost")
                }
            }
        }
        if try folder.rows("SELECT 1 FROM walks WHERE open_gaps > 0") != [] { throw Failure("a gap is open") }
        if let flaw = try Self.flaw(in: folder) { throw Failure("the database has \(flaw)") }
    }

    /// Where the database disagrees with itself.
    static func flaw(in folder: ScratchFolder) throws -> String? {
        try folder.rows(
            """
            SELECT 'a wrong count' FROM walks w
              WHERE entry_count != (SELECT count(*) FROM entries WHERE walk_id = w.id AND removed_at IS NULL)
            UNION ALL SELECT 'a stale search index' FROM posts p WHERE text IS NOT (SELECT text FROM posts_fts WHERE rowid = p.id)
            UNION ALL SELECT 'a broken reference' FROM pragma_foreign_key_check
            """
        ).first
    }
}
