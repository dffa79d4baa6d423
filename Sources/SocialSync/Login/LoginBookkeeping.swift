import SocialSyncConfiguration
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport

/// What a login or logout changes in the database.
extension Engine {
    /// After a login: stores the person, and lets the streams that waited for the login or failed run again.
    package func noteLogin(of account: Account, as person: Record?) throws {
        let store = try Store(path: config.database)
        let now = environment.clock.now
        var owner = try AccountOwner(of: account, in: store)
        try store.transaction {
            try owner.save(in: store)
            try RateGate(store: store, shards: config.shardCount).liftPauses(on: account, app: owner.row.app ?? "")
            if let person { try owner.adopt(person, in: store, now: now) }
            let rows = try store.streamRows()[account.name] ?? [:]
            for stream in account.streams {
                let isFetched = person != nil && stream.name == account.identity?.name
                guard isFetched || rows[stream.name]?.state == .needsLogin || rows[stream.name]?.state == .failed else {
                    continue
                }
                var row = StreamRow(continuing: rows[stream.name], with: RequestFingerprint(stream, of: account))
                row.end(isFetched ? .done : .stopped, stream: stream, start: now, now: now)
                try store.save(row, account: account.name, stream: stream.name)
            }
        }
    }

    /// After a logout: lets `status` and the next sync tell that a login is needed, whether or not anything is due.
    package func noteLogout(of account: Account) throws {
        guard Files.exists(config.database) else { return }
        let store = try Store(path: config.database)
        let now = environment.clock.now
        try store.transaction {
            let rows = try store.streamRows()[account.name] ?? [:]
            for stream in account.streams {
                guard var row = rows[stream.name] else { continue }
                row.end(.needsLogin("It has been logged out."), stream: stream, start: now, now: now)
                try store.save(row, account: account.name, stream: stream.name)
            }
        }
    }
}
