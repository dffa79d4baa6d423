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

    init(config: Config, rows: [String: [String: StreamRow]], options: SyncOptions, start: Instant) throws(Failure) {
        self.rows = rows
        let selection = try Selection(options.only, in: config)
        for account in config.accounts where selection.includes(account) {
            let first = items.count
            for stream in account.streams {
                let isChosen = selection.includes(stream, of: account)
                guard isChosen || selection.includesChild(of: stream, in: account) else { continue }
                let row = rows[account.name]?[stream.name]
                var item = Item(account: account, stream: stream, row: row)
                if row?.isDue(stream, asked: Asked(stream, of: account), at: start, patience: options.maxWait) ?? true {
                    item.reason = .due
                } else if isChosen, options.force || options.full {
                    item.reason = .forced
                } else if row?.state == .ok,
                    items[first...].contains(where: { $0.stream.name == stream.parent && $0.reason != nil })
                {
                    item.reason = .followsParent
                }
                items.append(item)
            }
        }
    }
}

/// The `ACCOUNT[/STREAM]` words of a command line. With none, everything is selected.
package struct Selection {
    /// The streams named for each account; nil for all of them.
    private var streams: [String: Set<String>?] = [:]

    package init(_ selectors: [String], in config: Config) throws(Failure) {
        for selector in selectors {
            let (name, streamName) = selector.cut(at: "/")
            let account = try config.account(named: name)
            guard let streamName else {
                streams[account.name] = .some(nil)
                continue
            }
            let names = account.streams.map(\.name)
            guard let stream = names.spelling(of: streamName) else {
                let isUnlisted = account.descriptor.stream(named: streamName) != nil
                let fix = isUnlisted ? "Add it to the account's \"streams\"." : names.suggestion(for: streamName)
                throw Failure("The account '\(account.name)' has no stream '\(streamName.printable)'. \(fix)")
            }
            streams[account.name, default: []]?.insert(stream)
        }
    }

    package func includes(_ account: Account) -> Bool { streams.isEmpty || streams[account.name] != nil }

    package func includes(_ stream: Stream, of account: Account) -> Bool {
        streams.isEmpty || streams[account.name].map { $0?.contains(stream.name) ?? true } == true
    }

    fileprivate func includesChild(of parent: Stream, in account: Account) -> Bool {
        account.streams.contains {
            $0.parent == parent.name && (includes($0, of: account) || includesChild(of: $0, in: account))
        }
    }
}
