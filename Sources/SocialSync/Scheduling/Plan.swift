import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncStore
import SocialSyncSupport

/// Which streams a run is about, and which of them have work to do.
package struct Plan {
    package enum Reason: String, Sendable {
        case due, forced
        /// Its parent runs, and may turn up new entries.
        case followsParent = "follows_parent"
    }

    package struct Item {
        package let account: Account
        package let stream: Stream
        /// Nil if it has never run.
        package let row: StreamRow?
        /// Nil if it has nothing to do.
        package var reason: Reason?
    }

    /// In the order of the config.
    package private(set) var items: [Item] = []
    let rows: [String: [String: StreamRow]]
    private let selection: Selection
    private let isForced: Bool

    init(config: Config, rows: [String: [String: StreamRow]], options: SyncOptions, start: Instant) throws(Failure) {
        self.rows = rows
        selection = try Selection(options.only, in: config)
        isForced = options.force || options.full
        for account in config.accounts where selection.includes(account) {
            let first = items.count
            for stream in account.streams {
                let isChosen = selection.includes(stream, of: account)
                guard isChosen || selection.includesChild(of: stream, in: account) else { continue }
                let row = rows[account.name]?[stream.name]
                var item = Item(account: account, stream: stream, row: row)
                if row?.isDue(stream, of: account, at: start, patience: options.maxWait) ?? true {
                    item.reason = .due
                } else if isChosen, isForced {
                    item.reason = .forced
                } else if row?.state == .ok,
                    items[first...].contains(where: { stream.parents.contains($0.stream.name) && $0.reason != nil })
                {
                    item.reason = .followsParent
                }
                items.append(item)
            }
        }
    }

    /// The user has asked for this very stream to be tried now.
    func forcesByName(_ stream: Stream, of account: Account) -> Bool {
        isForced && selection.names(stream, of: account)
    }
}
