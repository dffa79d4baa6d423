import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

private let streamRows = testedProviders.compactMap { $0 as? ScriptedProvider }.flatMap { provider in
    provider.streams.map { ProviderRow(provider: provider, row: $0, testDescription: "\(provider.id)/\($0.stream)") }
}

@Suite struct ScriptedProviderTests {
    @Test(arguments: streamRows)
    func streamPagesToItsEndAndThenFetchesOnlyWhatIsNew(_ test: ProviderRow<ScriptedProvider, StreamCase>) throws {
        let script = try synced(test.row, of: test.provider)
        for (query, rows) in test.row.rows { #expect(try script.harness.rows(query) == rows) }
    }

    /// On each network wren wrote one post, and shared one of ivo's.
    @Test(arguments: [ScriptedProvider.mastodon, .bluesky, .reddit, .tumblr].map(\.id))
    func sameQueryMeansTheSameOnEveryNetwork(id: String) throws {
        let provider = try #require(testedProviders.first { $0.id == id } as? ScriptedProvider)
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

    private func synced(_ stream: StreamCase, of provider: ScriptedProvider) throws -> ProviderRig<ScriptedProvider> {
        let script = try ProviderRig(provider, streams: [stream.stream])
        try script.sync(stream.stream, after: .zero, stream.first)
        try script.sync(stream.stream, after: stream.pause, stream.second)
        return script
    }
}
