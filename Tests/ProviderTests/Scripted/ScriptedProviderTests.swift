import SocialSync
import SocialSyncDescriptors
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

private let providers: [ScriptedProvider] = [
    .mastodon, .bluesky, .github, .gitea, .reddit, .tumblr, .flickr, .lastfm, .spotify,
]

/// One row of a provider's table.
struct ProviderRow<Case: Sendable>: Sendable, CustomTestStringConvertible {
    let provider: ScriptedProvider
    let row: Case
    let testDescription: String
}

private let streamRows = providers.flatMap { provider in
    provider.streams.map { ProviderRow(provider: provider, row: $0, testDescription: "\(provider.id)/\($0.stream)") }
}

private let faultRows = providers.flatMap { provider in
    provider.faults.map {
        ProviderRow(provider: provider, row: $0, testDescription: "\(provider.id) \($0.reply.status) \($0.outcome)")
    }
}

@Suite struct ScriptedProviderTests {
    @Test(arguments: streamRows)
    func streamPagesToItsEndAndThenFetchesOnlyWhatIsNew(_ test: ProviderRow<StreamCase>) throws {
        let script = try synced(test.row, of: test.provider)
        for (query, rows) in test.row.rows { #expect(try script.harness.rows(query) == rows) }
    }

    @Test(arguments: providers.map(\.id))
    func everyStreamIsOnByDefaultAndHasACase(id: String) throws {
        let provider = try #require(providers.first { $0.id == id })
        let account = try Script(provider).account
        #expect(Set(account.streams.map(\.name)) == Set(account.descriptor.streams.map(\.name)))
        #expect(Set(provider.streams.map(\.stream)) == Set(account.streams.map(\.name)))
        #expect(account.descriptor.setup.keysURL != nil && !account.descriptor.setup.notes.isEmpty)
    }

    @Test(arguments: faultRows)
    func errorGetsTheReactionThatItsProviderCallsFor(_ test: ProviderRow<FaultCase>) throws {
        let (script, fault) = (try Script(test.provider), test.row)
        let start = script.harness.clock.now
        let identity = test.provider.standing.prefix(fault.stream == "me" ? 1 : 0).map {
            Exchange(method: $0.method, target: $0.target, reply: fault.reply)
        }
        let report = try script.playing(identity, otherwise: fault.reply) { try script.attempt(fault.stream) }
        let (error, seen) = (report.error ?? "", "\(report.status) after \(report.requests)")
        switch fault.outcome {
        case .fails(let text): #expect(seen == "failed after 1" && error.contains(text), "\(seen): \(error)")
        case .needsLogin: #expect(seen == "needs_login after 1", "\(error)")
        case .isRetried: #expect(seen == "failed after 2", "\(error)")
        case .isSkipped: #expect(seen == "ok after 1" && report.added == 0, "\(seen): \(error)")
        case .waits(let seconds):
            #expect(seen == "waiting after 1", "\(error)")
            #expect(report.nextDue.map { (seconds...seconds + 3).contains(($0 - start).milliseconds / 1000) } == true)
        case .pauses(let text):
            #expect(seen == "failed after 1" && error.contains(text), "\(seen): \(error)")
            #expect(try script.attempt("me").requests == 0)
        }
    }

    /// On each network wren wrote one post, and shared one of ivo's.
    @Test(arguments: [ScriptedProvider.mastodon, .bluesky, .reddit, .tumblr].map(\.id))
    func sameQueryMeansTheSameOnEveryNetwork(id: String) throws {
        let provider = try #require(providers.first { $0.id == id })
        let harness = try synced(try #require(provider.streams.first { $0.stream == "posts" }), of: provider).harness
        let shared = """
            SELECT t.at, t.text, p.text, p.visibility, p.author_id = accounts.person_id, substr(original.handle, 1, 3)
            FROM timeline t JOIN accounts ON accounts.name = t.account JOIN posts p ON p.id = t.post_id
            JOIN posts o ON o.id = t.repost_of_id JOIN people original ON original.id = o.author_id WHERE t.role = 'posts'
            """
        #expect(try harness.rows(shared) == ["2026-01-02T09:00:00Z|Thaw at last.|NULL|public|1|ivo"])
        let pictured = """
            SELECT t.at, t.text, m.type FROM timeline t JOIN media m USING (post_id) WHERE t.text LIKE 'Frost%' ORDER BY m.url LIMIT 1
            """
        #expect(try harness.rows(pictured) == ["2026-01-01T08:00:00Z|Frost & fog: https://example.org/frost|image"])
    }

    private func synced(_ stream: StreamCase, of provider: ScriptedProvider) throws -> Script {
        let script = try Script(provider)
        try script.sync(stream.stream, after: .zero, stream.first)
        try script.sync(stream.stream, after: stream.pause, stream.second)
        return script
    }
}
