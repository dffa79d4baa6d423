import SocialSyncTestSupport

/// Judges the archive by what the provider holds and what its replies showed. It knows nothing of how the engine walks.
final class Oracle {
    private(set) var excusesUsed: Set<Excuse> = []
    /// By the path of their list, as of the last look.
    private(set) var entries: [String: [StoredEntry]] = [:]
    private let folder: ScratchFolder
    private let model: ProviderModel
    /// By path and id: how many removals of a live entry have been excused.
    private var excusedRemovals: [String: [Int: Int]] = [:]
    /// By path: the most listed records that were not stored when a walk had ended.
    private var mostUnstored: [String: Int] = [:]
    /// Texts that were once stored, and have since given way to another.
    private var replacedTexts: Set<String> = []

    init(folder: ScratchFolder, model: ProviderModel) {
        self.folder = folder
        self.model = model
    }

    func allow(_ excuse: Excuse) { excusesUsed.insert(excuse) }

    func live(in path: String) -> Set<Int> { Set((entries[path] ?? []).filter { !$0.isRemoved }.map(\.id)) }

    /// What is listed and not live in the archive, top first.
    func missing(from path: String) -> [Int] {
        let live = live(in: path)
        return (model.lists[path]?.records ?? []).map(\.id).filter { !live.contains($0) }
    }

    // MARK: After every run

    /// Nothing is doubled, falsely removed or overwritten by a worse copy.
    func look() throws {
        let before = entries
        entries = try StoredEntry.all(in: folder)
        for path in Set(before.keys).union(entries.keys).sorted() {
            let stored = entries[path] ?? []
            let ids = stored.filter { !$0.isRemoved }.map(\.id)
            try require(Set(ids).count == ids.count, else: "an entry is doubled", path)
            try compare(stored, with: before[path] ?? [], in: path)
            guard let list = model.lists[path], let ledger = list.tricks?.ledger else { continue }
            let known = Set((list.items + list.deleted).map(\.id))
            try require(known.isSuperset(of: ids), else: "what is no record has an entry", path)
            try checkRemovals(in: path, of: list, ledger: ledger)
            let unstored = missing(from: path).count { ledger.misses(of: $0).all > 0 }
            mostUnstored[path] = max(mostUnstored[path] ?? 0, unstored)
        }
    }

    /// Rows are never deleted, so each earlier one has its place among the present ones.
    private func compare(_ stored: [StoredEntry], with earlier: [StoredEntry], in path: String) throws {
        try require(stored.map(\.id).starts(with: earlier.map(\.id)), else: "an entry is gone", path)
        for (old, new) in zip(earlier, stored) {
            try require(new.hasQuote || !old.hasQuote, else: "a link to a stored post is lost", "\(path) \(old.id)")
            guard let text = old.text, text != ListTricks.placeholder, text != new.text else { continue }
            let isGood = new.text != nil && new.text != ListTricks.placeholder
            try require(isGood, else: "a worse copy erased a text", "\(path) \(old.id)")
            replacedTexts.insert(text)
        }
    }

    private func checkRemovals(in path: String, of list: ListModel, ledger: Ledger) throws {
        let removed = Dictionary(grouping: (entries[path] ?? []).filter(\.isRemoved), by: \.id)
        let mayRemove = !list.style.isTimeline || list.style.marksRemovals
        try require(mayRemove || removed.isEmpty, else: "a timeline that has not opted in has a removal", path)
        let wronged = removed.keys.sorted().filter { id in
            let deletions = list.deleted.count { $0.id == id }
            return removed[id, default: []].count > deletions + (excusedRemovals[path]?[id] ?? 0)
        }
        for id in wronged {
            let misses = ledger.misses(of: id)
            // A figure must hold removals back once it has grown by half of all that are missing. Each real deletion,
            // and each record that was unseen when the figure was last compared, can mask two hidden entries.
            let masked = 2 * (list.deleted.count + (mostUnstored[path] ?? 0))
            if hasRemovedParent(path) {
                allow(.removedWithItsParent)
            } else if misses.all < 2 {
                throw Finding("a live entry is marked removed", "\(path) \(id), hidden from \(misses.all) walks")
            } else if misses.unshown > 0 {
                allow(.hiddenFromTwoWalks)
            } else if wronged.count <= masked {
                allow(.fewAmongRealChanges)
            } else {
                throw Finding("live entries are marked removed against the provider's figure", "\(path) \(wronged)")
            }
            excusedRemovals[path, default: [:]][id, default: 0] += 1
        }
    }

    private func hasRemovedParent(_ path: String) -> Bool {
        guard let (parentPath, id) = parent(of: path) else { return false }
        return excusedRemovals[parentPath]?[id] != nil
    }

    /// For a child's path, such as `/ada/members/7`: the list that has its parent, and the parent's id.
    func parent(of path: String) -> (path: String, id: Int)? {
        let parts = path.split(separator: "/")
        guard parts.count == 3, let id = Int(parts[2]), let style = model.styles.first(where: { $0.name == parts[1] }),
            let name = style.parent
        else { return nil }
        return ("/\(parts[0])/\(name)", id)
    }

    // MARK: At the end

    /// Every text that gave way is kept, and the database agrees with itself.
    func checkHistoryAndIntegrity() throws {
        let revisions = Set(try folder.rows("SELECT old_value FROM revisions"))
        try require(revisions.isSuperset(of: replacedTexts), else: "an edited text has no revision")
        try require(!revisions.contains(ListTricks.placeholder), else: "a placeholder has a revision")
        if let flaw = try Audit.flaw(in: folder) { throw Finding("the database has \(flaw)") }
    }
}
