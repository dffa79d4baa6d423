import SocialSync
import SocialSyncDescriptors
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

private let scripted: [ScriptedProvider] = [
    .mastodon, .bluesky, .github, .gitea, .reddit, .tumblr, .flickr, .lastfm, .spotify,
]

/// A shipped descriptor that is missing here fails `everyShippedStreamIsTested`.
let testedProviders: [any TestedProvider] =
    scripted + [TwitterTests.provider, TwitterV1Tests.provider, DiscogsTests.provider, RecurseTests.provider]

/// One row of a provider's table.
struct ProviderRow<Provider: Sendable, Case: Sendable>: Sendable, CustomTestStringConvertible {
    let provider: Provider
    let row: Case
    let testDescription: String
}

private let faultRows = testedProviders.flatMap { provider in
    provider.faults.map {
        ProviderRow(provider: provider, row: $0, testDescription: "\(provider.id) \($0.reply.status) \($0.outcome)")
    }
}

@Suite struct EveryProviderTests {
    @Test(arguments: Catalog(folders: [], auth: AuthSchemes.builtIn).ids)
    func everyShippedStreamIsTested(id: String) throws {
        let descriptor = try #require(try Catalog(folders: [], auth: AuthSchemes.builtIn).descriptor(id))
        let provider = try #require(testedProviders.first { $0.id == id }, "Add its tests to testedProviders.")
        try provider.expectTests(of: descriptor.streams.map(\.name))
        #expect(!provider.faults.isEmpty)
        #expect(descriptor.setup.keysURL != nil)
        #expect(!descriptor.setup.notes.isEmpty)
    }

    @Test(arguments: faultRows)
    func anErrorGetsItsReactionAndIsNeverTakenForAnEmptyList(_ test: ProviderRow<any TestedProvider, FaultCase>) throws
    {
        let fault = test.row
        let clock = VirtualClock()
        let start = clock.now
        let streams = Set(["me", fault.stream]).sorted()
        let config = accountConfig(provider: test.provider.id, keys: test.provider.account, streams: streams)
        let handler = test.provider.handler(suffering: fault, clock: clock)
        let rig = ProviderRig(
            provider: test.provider, harness: try Harness(config: config, clock: clock, handler: handler))

        let report = try rig.attempt(fault.stream)
        let error = report.error ?? ""
        let seen = "\(report.status) after \(report.requests)"
        switch fault.outcome {
        case .fails(let text): #expect(seen == "failed after 1" && error.contains(text), "\(seen): \(error)")
        case .needsLogin: #expect(seen == "needs_login after 1", "\(error)")
        case .isRetried(let text):
            #expect(seen == "failed after 2", "\(error)")
            if let text { #expect(error.contains(text)) }
        case .isSkipped: #expect(seen == "ok after 1" && report.added == 0, "\(seen): \(error)")
        case .waits(let seconds):
            #expect(seen == "waiting after 1", "\(error)")
            let waited = try #require(report.nextDue) - start
            #expect((seconds...seconds + 3).contains(waited.milliseconds / 1000))
        case .pauses(let text):
            #expect(seen == "failed after 1" && error.contains(text), "\(seen): \(error)")
            try rig.harness.sync { $0.force = true }
            #expect(rig.harness.requests.isEmpty)
        }
        #expect(try rig.keys(fault.stream) == [])
    }
}
