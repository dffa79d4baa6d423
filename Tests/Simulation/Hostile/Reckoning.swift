import SocialSync

/// The oracle's last word on one list, after the calm: the archive holds it whole, or there is an excuse.
struct Reckoning {
    private let path: String
    private let list: ListModel
    private let tricks: ListTricks
    private let status: StreamStatus
    private let oracle: Oracle
    private let model: ProviderModel

    init?(path: String, status: StreamStatus, oracle: Oracle, model: ProviderModel) {
        guard let list = model.lists[path], let tricks = list.tricks else { return nil }
        self.path = path
        self.list = list
        self.tricks = tricks
        self.status = status
        self.oracle = oracle
        self.model = model
    }

    /// Its whole length is read again from time to time, so whatever was hidden for a while comes to light.
    private var isWalkedInFull: Bool {
        !list.style.isTimeline || (list.style.fullEvery != nil && !model.traits.isBilled)
    }

    /// Figures count private records, and archives keep deleted ones, so only a large difference means anything.
    private var isFarShort: Bool {
        let figure = list.records.count
        return list.style.hasFigure && figure - oracle.live(in: path).count >= max(10, (figure + 1) / 2)
    }

    func check(mayBeOverdue: Bool) throws {
        if let parent = oracle.parent(of: path), let parents = model.lists[parent.path] {
            // A parent that is not stored is for its own list to account for.
            guard oracle.live(in: parent.path).contains(parent.id) else { return }
            let isInReach = parents.items.prefix(parents.reach).contains { $0.id == parent.id }
            guard isInReach else { return oracle.allow(.pastALastingCap) }
        }
        if list.isBlocked, status.tellsOfTrouble { return oracle.allow(.pastRecordsWithoutIDs) }
        try checkHealth(mayBeOverdue: mayBeOverdue)
        for id in oracle.missing(from: path) { oracle.allow(try excuse(forLossOf: id)) }
        try checkTexts()
        try checkDeletions()
    }

    private func checkHealth(mayBeOverdue: Bool) throws {
        // A parent whose removal is held back is still asked for its list, which has gone.
        if let parent = oracle.parent(of: path), model.lists[parent.path]?.isCapped == true { return }
        let isHealthy = status.state == .ok && (mayBeOverdue || !status.isStale)
        try require(isHealthy, else: "a stream is not healthy after the calm", "\(path) \(status.summary)")
        guard status.openGaps > 0 else { return }
        try require(hasHeldParent, else: "a gap is open after the calm", "\(path) \(status.summary)")
        oracle.allow(.heldByAnUnevenFigure)
    }

    /// A parent has gone but is still live, so a gap in its list can never be closed. Its own list accounts for that.
    private var hasHeldParent: Bool {
        guard let parent = oracle.parent(of: path), let parents = model.lists[parent.path] else { return false }
        return oracle.live(in: parent.path).contains { id in !parents.items.contains { $0.id == id } }
    }

    private func excuse(forLossOf id: Int) throws -> Excuse {
        let detail = "\(path) \(id), \(status.summary)"
        let place = list.items.firstIndex { $0.id == id } ?? 0
        if place >= list.reach {
            try require(!isFarShort || status.tellsOfTrouble, else: "a capped list is far short in silence", detail)
            return .pastALastingCap
        }
        let isReadAgain = isWalkedInFull || place < list.style.pageSize
        if tricks.ledger.servedBlank.contains(id), !isReadAgain || isStillBlank(id) { return .servedBlank }
        guard !isReadAgain, let excuse = tricks.ledger.excuse(forLossOf: id) else {
            throw Finding(status.tellsOfTrouble ? "a record is lost, though status warns" : "a record is lost", detail)
        }
        guard isFarShort else { return excuse }
        try require(status.tellsOfTrouble, else: "a timeline is far short in silence", detail)
        try require(
            model.traits.isBilled || list.isCapped, else: "a timeline stays far short, though status warns", detail)
        return list.isCapped ? .pastALastingCap : .billedAndTold
    }

    private func isStillBlank(_ id: Int) -> Bool {
        [Act.blankRecord, .placeholder].contains { tricks.episodes[$0]?.items.contains { $0.id == id } == true }
    }

    private func checkTexts() throws {
        let texts = Dictionary((oracle.entries[path] ?? []).map { ($0.id, $0.text) }) { $1 }
        // A pinned copy may be older than the record.
        for item in list.items.prefix(list.reach) where item.id != list.pinned?.id {
            guard let text = texts[item.id], text != item.text else { continue }
            let detail = "\(path) \(item.id) has \(text ?? "none")"
            if text == nil || text == ListTricks.placeholder {
                let isExcused =
                    tricks.ledger.servedBlank.contains(item.id) && (!isWalkedInFull || isStillBlank(item.id))
                try require(isExcused, else: "a text is lost", detail)
                oracle.allow(.servedBlank)
            } else {
                try require(!isWalkedInFull || isStillBlank(item.id), else: "an edit is lost", detail)
            }
        }
    }

    private func checkDeletions() throws {
        guard !list.style.isTimeline || list.style.marksRemovals else { return }
        let listed = Set(list.items.map(\.id))
        let live = oracle.live(in: path)
        for item in list.deleted where live.contains(item.id) && !listed.contains(item.id) {
            if list.isCapped { return oracle.allow(.pastALastingCap) }
            guard !list.style.isTimeline || isClearlyAboveTheEnd(item) else { continue }
            let isUneven = tricks.hasStrayedFromItsFigure || !tricks.husks.isEmpty
            if isUneven, status.warnings.joined().contains("Holding back") {
                return oracle.allow(.heldByAnUnevenFigure)
            }
            throw Finding("a deleted entry is not marked removed", "\(path) \(item.id), \(status.summary)")
        }
    }

    /// Below the oldest listed entry, a deletion looks like a cap. Once entries have moved, no time tells their order.
    private func isClearlyAboveTheEnd(_ item: ListModel.Item) -> Bool {
        guard list.moves == 0, let oldest = list.records.last, !isStillBlank(oldest.id) else { return false }
        // One that was held on top may have gone before the oldest was made.
        let isNewer = item.rank % ListModel.rankOnTop > oldest.rank
        return isNewer && item.rank > oldest.rank && item.time > oldest.time
            && !tricks.ledger.servedBlank.contains(item.id)
    }
}

extension ListModel {
    /// How many records, from the top, any client could fetch today.
    fileprivate var reach: Int {
        guard let tricks else { return items.count }
        let count = tricks.reachable(items).count
        return tricks.isPlaying(.noNextLink) ? min(count, style.pageSize) : count
    }

    var isCapped: Bool { reach < items.count }

    /// A page may have no id by which to ask for the next.
    var isBlocked: Bool { style.pagesByID && records.count < items.count }
}

extension StreamStatus {

    var tellsOfTrouble: Bool { state != .ok || openGaps > 0 || !warnings.isEmpty }

    var summary: String {
        "\(state)\(isStale ? ", stale" : ""), \(openGaps) gaps, \([error].compactMap(\.self) + warnings)"
    }
}
