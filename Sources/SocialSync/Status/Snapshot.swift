import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncStore
import SocialSyncSupport

/// The health of a config's streams at one moment. Taking it looks up no secret, writes nothing and takes no lock.
package struct Snapshot: Sendable {
    package let takenAt: Instant
    /// In the order of the config.
    package private(set) var streams: [StreamStatus] = []
    /// Those in force that any of `streams` draws on.
    package private(set) var budgets: [BudgetStatus] = []
    let config: Config

    /// Each of `only` is `ACCOUNT` or `ACCOUNT/STREAM`. With no database yet, every stream has never run.
    package init(config: Config, only: [String] = [], now: Instant) throws {
        self.config = config
        takenAt = now
        let selection = try Selection(only, in: config)
        let store = try Store.reading(path: config.database)
        let rows = try store?.streamRows() ?? [:]
        let tallies = try store?.tallies() ?? [:]
        budgets = try store?.budgets(inForceAt: now).map { BudgetStatus(key: $0, remaining: $1, resetAt: $2) } ?? []
        let indexesByOwner = Dictionary(grouping: budgets.indices) { budgets[$0].key.owner }
        for account in config.accounts where selection.includes(account) {
            let app = budgets.isEmpty ? nil : try store?.accountRow(account.name)?.app
            let nearby = Set([account.name, app ?? "", ""]).flatMap { indexesByOwner[$0] ?? [] }
            for stream in account.streams where selection.includes(stream, of: account) {
                let drawn = nearby.filter { budgets[$0].covers(stream, of: account) }
                for index in drawn where budgets[index].accounts.last != account.name {
                    budgets[index].accounts.append(account.name)
                }
                streams.append(
                    StreamStatus(
                        stream, of: account, row: rows[account.name]?[stream.name],
                        tally: tallies[account.name]?[stream.name] ?? StreamTally(),
                        heldUntil: drawn.filter { budgets[$0].remaining == 0 }.map { budgets[$0].resetAt }.max(),
                        now: now))
            }
        }
        budgets.removeAll(where: \.accounts.isEmpty)
        for trouble in troubles(among: Array(streams.indices)) {
            for index in trouble.indexes { streams[index].nextStep = trouble.nextStep }
        }
    }

    /// As `status --check` gives it: 3 if an account needs a login, else 1 if a stream is failed or stale, else 0.
    package var exitStatus: Int32 {
        streams.contains { $0.state == .needsLogin } ? 3 : streams.contains(where: \.isUnhealthy) ? 1 : 0
    }
}

package struct StreamStatus: Sendable {
    package enum State: String, CaseIterable, Sendable {
        case ok, partial, waiting, failed
        case needsLogin = "needs_login"
        case neverRun = "never_run"
    }

    /// A timer may tick this seldom without making a stream with a short interval stale.
    private static let shortestGrace = Duration.hours(1)

    package let account: String
    package let stream: String
    package let network: String
    package let state: State
    /// Nil for `once`.
    package let every: Duration?
    /// Nil for an identity stream, which lists nothing.
    package let entries: Int?
    package let openGaps: Int
    package let rejects: Int
    package let lastSuccess: Instant?
    /// In the past if it is due. Nil if it is done for good, or needs a login.
    package let nextRun: Instant?
    /// When the last of the spent budgets and waits that it must pass ends.
    package let heldUntil: Instant?
    /// It has never run, or is overdue by more than its interval and by more than an hour.
    package let isStale: Bool
    /// Why it has failed, is waiting or needs a login.
    package let error: String?
    /// Whole sentences; nil unless it is unhealthy.
    package fileprivate(set) var nextStep: String?

    package var name: String { "\(account)/\(stream)" }
    /// Its fixed credential was refused, and will be tried again with no login.
    package var isPausedByRefusal: Bool { state == .needsLogin && error?.hasSuffix(AccountAuth.retryNotice) == true }

    package var isUnhealthy: Bool { isStale || state == .failed || state == .needsLogin }

    fileprivate init(
        _ stream: Stream, of account: Account, row: StreamRow?, tally: StreamTally, heldUntil: Instant?, now: Instant
    ) {
        self.account = account.name
        self.stream = stream.name
        self.heldUntil = heldUntil
        network = account.network
        every = stream.every
        entries = stream.definition.type == .identity ? nil : tally.entries
        openGaps = tally.openGaps
        rejects = tally.rejects
        state = row.flatMap { State(rawValue: $0.state.rawValue) } ?? .neverRun
        lastSuccess = row?.lastSuccess
        error = row?.lastError
        let due = StreamRow.dueTime(of: row, stream, of: account, now: now)
        nextRun = due.map { max($0, heldUntil ?? $0) }
        // A first backfill has no success to go by, and is fresh for as long as syncs keep taking it up.
        let expected = stream.every.flatMap { every in row?.lastSuccess.map { $0 + every } } ?? row?.nextDue
        let grace = max(stream.every ?? .days(1), Self.shortestGrace)
        isStale = row == nil || (due != nil || state != .ok) && expected.map { now > $0 + grace } == true
    }
}

/// A rate limit's budget, or a wait or pause that the provider called for.
package struct BudgetStatus: Sendable {
    package let key: BudgetKey
    package let remaining: Int
    package let resetAt: Instant
    /// Those that draw on it.
    package fileprivate(set) var accounts: [String] = []

    fileprivate func covers(_ stream: Stream, of account: Account) -> Bool {
        key.provider == account.descriptor.id && key.host == account.baseURL.origin
            && (key.endpoint.isEmpty || key.endpoint == stream.definition.name)
    }
}

extension StreamRow {
    /// By the config as it is now, whatever it was when the row was written.
    static func dueTime(of row: StreamRow?, _ stream: Stream, of account: Account, now: Instant) -> Instant? {
        guard let row, !RequestFingerprint(stream, of: account).differs(from: row.fingerprint) else { return now }
        return row.dueTime(stream, now: now)
    }
}
