import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport

/// One thing that is wrong, told once however many streams it touches.
package struct Trouble: Sendable, CustomStringConvertible {
    /// An account, a stream, or several of either.
    package let subject: String
    /// Whole sentences, as is `nextStep`.
    package let cause: String
    package let nextStep: String
    package let streams: [StreamStatus]
    /// Of `streams` in their snapshot.
    let indexes: [Int]

    package var description: String { "\(subject): \(cause) \(nextStep)" }
}

extension Snapshot {
    /// What unhealthy streams have in common when they are told of together.
    private enum Fault: Hashable {
        case needsLogin(account: String)
        case failed(account: String, error: String)
        case neverRun, overdue, behind

        init(_ status: StreamStatus) {
            switch status.state {
            case .needsLogin: self = .needsLogin(account: status.account)
            case .failed: self = .failed(account: status.account, error: status.error ?? "")
            case .neverRun: self = .neverRun
            case .ok: self = .overdue
            case .partial, .waiting: self = .behind
            }
        }
    }

    /// Of the unhealthy streams that `isIncluded` accepts.
    package func troubles(where isIncluded: (StreamStatus) -> Bool = { _ in true }) -> [Trouble] {
        troubles(among: streams.indices.filter { isIncluded(streams[$0]) })
    }

    func troubles(among indexes: [Int]) -> [Trouble] {
        let groups = Dictionary(grouping: indexes.filter { streams[$0].isUnhealthy }) { Fault(streams[$0]) }
        guard !groups.isEmpty else { return [] }
        let accounts = Dictionary(config.accounts.map { ($0.name, $0) }) { first, _ in first }
        return groups.sorted { $0.value.lexicographicallyPrecedes($1.value) }.map { fault, indexes in
            let members = indexes.map { streams[$0] }
            let names = Self.selectors(for: members, in: accounts)
            let (cause, nextStep) = words(for: fault, members: members, accounts: accounts)
            let subject =
                if case .needsLogin(let account) = fault { account } else {
                    names.prefix(3).joined(separator: ", ") + (names.count > 3 ? " and \(names.count - 3) more" : "")
                }
            return Trouble(subject: subject, cause: cause, nextStep: nextStep, streams: members, indexes: indexes)
        }
    }

    /// An account's name stands for its streams where it has several and all are meant.
    private static func selectors(for members: [StreamStatus], in accounts: [String: Account]) -> [String] {
        let counts = Dictionary(grouping: members, by: \.account).mapValues(\.count)
        return members.reduce(into: []) { names, member in
            let count = counts[member.account] ?? 0
            let name = count > 1 && count == accounts[member.account]?.streams.count ? member.account : member.name
            if names.last != name { names.append(name) }
        }
    }

    private func words(for fault: Fault, members: [StreamStatus], accounts: [String: Account]) -> (String, String) {
        switch fault {
        case .needsLogin(let name):
            let account = accounts[name]
            let login = command("login", name)
            let hasFlow = account?.scheme?.needs(grant: account?.grant).needsLogin == true
            let step = hasFlow ? "Run \(login)." : "Change its secrets, or run \(login) to try the same ones again."
            return ((members.first?.error ?? "it needs a login").asSentence, step)
        case .failed(let account, let error):
            guard let next = members.compactMap(\.nextRun).min(), next > takenAt else {
                return (error.asSentence, "The next sync tries again.")
            }
            let retry = "It will be tried again in \((next - takenAt).rounded.brief)"
            if error.hasPrefix(Ending.pausedPrefix) {
                let lift = command("sync", members[0].name, "--force")
                return (error.asSentence, "\(retry); once the cause is mended, run \(lift).")
            }
            if members.contains(where: { $0.heldUntil != nil }) { return (error.asSentence, retry + ".") }
            let target = members.count == 1 ? members[0].name : account
            return (error.asSentence, "\(retry); to try now, run \(command("sync", target, "--force")).")
        case .neverRun: return ("No sync has fetched this yet.", "Run \(command("sync")).")
        case .overdue:
            return (
                "A sync is long overdue.",
                "Check that its timer runs; \(command("schedule", "cron")) prints one."
            )
        case .behind:
            return (
                "No sync has reached the end for a long time.",
                "Check that its timer runs. If it does, raise --max-time or --max-requests, or ask for less."
            )
        }
    }

    /// In quotes, as a person would type it.
    private func command(_ words: String...) -> String {
        let shard = config.shard.map { ["--shard", $0.description] } ?? []
        return "'" + ([Product.name] + words + shard).map { $0.contains(" ") ? "\"\($0)\"" : $0 }.joined(separator: " ")
            + "'"
    }
}
