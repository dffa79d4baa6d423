import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport

/// One account during a run: its credentials, and whose they are.
final class AccountSession {
    let account: Account
    var row: AccountRow
    /// Nil until its secrets have been looked up.
    var auth: AccountAuth?
    var isOpening = false
    /// Nothing may be fetched until the identity stream has shown that new credentials are the same person's.
    var awaitsIdentityCheck = false
    var tasks: [StreamTask] = []

    init(_ account: Account, store: Store?) throws {
        self.account = account
        row =
            try store?.accountRow(account.name) ?? AccountRow(provider: account.descriptor.id, network: account.network)
        // A changed var, such as a user name or server, asks for another person on purpose.
        let isNewPerson =
            account.identity.map { Asked($0, of: account).differs(from: Asked(text: row.asked ?? "")) } ?? false
        if isNewPerson { (row.personID, row.remoteID, row.handle) = (nil, nil, nil) }
        (row.provider, row.network) = (account.descriptor.id, account.network)
    }

    var identityTask: StreamTask? { tasks.first { $0.stream.name == account.identity?.name } }

    /// Whether the stream has to hear from the identity stream first.
    func isBlocked(_ stream: Stream) -> Bool {
        stream.name != account.identity?.name
            && (awaitsIdentityCheck || (stream.definition.needsIdentity && row.remoteID == nil))
    }

    func names(for stream: Stream, parent: String?) -> [String: String] {
        var names = stream.names
        (names["me.id"], names["me.handle"], names["parent.id"]) = (row.remoteID, row.handle, parent)
        return names
    }

    /// Why this person cannot be the account's, if so.
    func objection(to person: Record) -> String? {
        guard let known = row.remoteID, known != person.remoteID else { return nil }
        let (found, own) = (
            (person["handle"] ?? person["name"] ?? person.remoteID).printable, (row.handle ?? known).printable
        )
        return "these credentials are \(found)'s, but this account holds \(own)'s data. "
            + "To sync \(found) too, add a second account with 'socialsync add \(account.descriptor.id)'."
    }

    /// Inside a transaction.
    func adopt(_ person: Record, store: Store, now: Instant) throws {
        row.personID = try store.save(person, network: account.network, now: now.description)
        (row.remoteID, row.handle) = (person.remoteID, person["handle"])
        row.asked = account.identity.map { Asked($0, of: account).text }
        try store.save(row, name: account.name)
    }
}
