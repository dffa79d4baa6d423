import SocialSyncConfiguration
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport

/// Whose data an account holds, and the rule that it never takes in another person's.
struct AccountOwner {
    private let account: Account
    private(set) var row: AccountRow

    init(of account: Account, in store: Store?) throws {
        self.account = account
        row = try store?.accountRow(account.name) ?? AccountRow(provider: "", network: "")
        row.provider = account.descriptor.id
        row.network = account.network
        // A changed var, such as a user name or server, asks for another person on purpose.
        if fingerprint?.differs(from: row.fingerprint ?? "") == true {
            row.personID = nil
            row.remoteID = nil
            row.handle = nil
        }
    }

    private var fingerprint: RequestFingerprint? { account.identity.map { RequestFingerprint($0, of: account) } }

    /// Why this person cannot be the account's, if so.
    func objection(to person: Record) -> String? {
        guard let known = row.remoteID, known != person.remoteID else { return nil }
        let found = (person["handle"] ?? person["name"] ?? person.remoteID).printable
        let own = (row.handle ?? known).printable
        return "these credentials are \(found)'s, but this account holds \(own)'s data. "
            + "To sync \(found) too, add a second account with '\(Product.name) add \(account.descriptor.id)'."
    }

    /// Call it inside a transaction.
    mutating func adopt(_ person: Record, in store: Store, now: Instant) throws {
        row.personID = try store.save(person, network: account.network, now: now.description)
        row.remoteID = person.remoteID
        row.handle = person["handle"]
        row.fingerprint = fingerprint?.rawValue
        try save(in: store)
    }

    mutating func note(app: String, in store: Store) throws {
        guard row.app != app else { return }
        row.app = app
        try save(in: store)
    }

    func save(in store: Store) throws { try store.save(row, name: account.name) }
}
