import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport

/// The engine's part in a login.
extension Engine {
    /// Whose credentials these are; nil if the descriptor has no identity stream. Throws if the provider will not
    /// say, or if the account already holds another person's data. It stores nothing.
    package func identify(_ account: Account, auth: AccountAuth) throws -> Record? {
        guard let stream = account.identity else { return nil }
        let owner = try AccountOwner(of: account, in: Store.reading(path: config.database))
        let request = try PageRequest(stream, of: account, variables: stream.variables, page: PagePosition())
        switch fetchOnce(request, auth: auth).verdict {
        case .page(let page, _, _):
            guard let person = page.rows.first?.entry?.record else {
                throw Failure("the provider's reply names nobody")
            }
            if let objection = owner.objection(to: person) { throw WrongPerson(description: objection) }
            return person
        case .needsLogin(let cause): throw AuthError.needsLogin(cause)
        case let verdict: throw Failure(verdict.cause ?? "the provider did not say whose account this is")
        }
    }

    /// After a login: stores the person, and lets the streams that waited for the login or failed run again.
    package func noteLogin(of account: Account, as person: Record?) throws {
        let store = try Store(path: config.database)
        let now = environment.clock.now
        var owner = try AccountOwner(of: account, in: store)
        try store.transaction {
            try owner.save(in: store)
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

    /// One page outside any run, for a person who is waiting: credentials are renewed, but nothing is retried.
    func fetchOnce(_ request: PageRequest, auth: AccountAuth) -> Attempt {
        let fetcher = Fetcher(transport: environment.transport, clock: environment.clock, auth: auth, keepsBody: true)
        var renewals = 0
        while true {
            let attempt = fetcher.attempt(
                request, timeout: config.http.timeout, mayRenew: renewals < RetryPolicy.renewalLimit)
            observer(.request("\(request.account.name)/\(request.stream.name)", attempt.summary))
            guard case .resend = attempt.verdict else { return attempt }
            renewals += 1
        }
    }
}

/// The credentials work, but are not those of the person whose data the account holds.
package struct WrongPerson: Error, CustomStringConvertible {
    package let description: String
}
