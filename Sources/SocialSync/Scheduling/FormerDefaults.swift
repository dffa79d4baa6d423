import SocialSyncConfiguration
import SocialSyncStore

extension Config {
    /// This config, with each stream that has become opt-in turned on for the accounts that ran it by default.
    ///
    /// Only the database can tell which those are. If it cannot be read, whatever uses it next says why.
    package func keepingFormerDefaults() -> Config {
        guard accounts.contains(where: \.hasFormerDefaults), let rows = try? Store.reading(path: database)?.streamRows()
        else { return self }
        var config = self
        for (index, account) in accounts.enumerated() where account.hasFormerDefaults {
            let ranByDefault = rows[account.name, default: [:]].filter { !$0.value.wasListed }
            config.accounts[index].keepFormerDefaults(named: Set(ranByDefault.keys))
        }
        return config
    }
}
