import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncStore
import SocialSyncSupport

extension Option {
    static let account = Option("account", "NAME", help: "only this account's; may be repeated")
    static let network = Option("network", "NAME", help: "only from this network; may be repeated")
    static let since = Option(
        "since", "WHEN", help: "from this UTC year, month, day or time, or this long ago: 2026-03, 30d")
    static let until = Option("until", "WHEN", help: "up to the end of this, written likewise")

    static func format(default format: RowFormat) -> Option {
        Option(
            "format", "FORMAT", choices: RowFormat.allCases.map(\.rawValue),
            help: "how to write the rows (default: \(format.rawValue))")
    }
}

extension Invocation {
    /// The database, read-only. It needs no secret and no lock, so it works during a sync.
    func openStore() throws -> (store: Store, config: Config) {
        let config = try loadLocations()
        guard let store = try Store.reading(path: config.database) else {
            throw Failure("There is no database at \(config.database) yet. Run '\(Product.name) sync' to make it.")
        }
        return (store, config)
    }

    func rowFormat(default fallback: RowFormat) throws(Failure) -> RowFormat {
        let chosen = value(.format(default: fallback)).flatMap(RowFormat.init)
        guard has(.json) else { return chosen ?? fallback }
        if let chosen, chosen != .json { throw Failure("--json and --format \(chosen.rawValue) disagree. Give one.") }
        return .json
    }

    /// An account is known if the config or the database has it.
    func filter(for store: Store, config: Config) throws -> Filter {
        let stored = try store.storedAccounts()
        var filter = Filter()
        filter.accounts = try names(.account, among: config.accountNames + stored.map(\.name))
        filter.networks = try names(.network, among: stored.map(\.network))
        (filter.since, filter.until) = (try time(.since), try time(.until))
        if let since = filter.since, let until = filter.until, since > until, !since.hasPrefix(until) {
            throw Failure("--since \(since) is later than --until \(until). Swap them.")
        }
        return filter
    }

    private func names(_ option: Option, among known: [String]) throws(Failure) -> [String] {
        let known = Set(known).sorted()
        return try values(option).map { typed throws(Failure) in
            if let name = known.spelling(of: typed) { return name }
            throw Failure("There is no \(option.name) '\(typed)'. \(known.suggestion(for: typed))")
        }
    }

    private func time(_ option: Option) throws(Failure) -> String? {
        try parsed(option, as: "a date such as 2026, 2026-03 or 2026-03-05, a time, or a duration such as 30d") {
            text in
            let isPeriod = ["-01-01", "-01", ""].contains { Instant(parsing: text + $0)?.day == text + $0 }
            if isPeriod { return text }
            return (Instant(parsing: text) ?? Duration(parsing: text).map { SystemClock().now - $0 })?.description
        }
    }
}
