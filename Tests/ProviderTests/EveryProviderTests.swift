import SocialSync
import SocialSyncAuthoring
import SocialSyncDescriptors
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

private let scripted: [ScriptedProvider] = [
    .mastodon, .bluesky, .github, .gitea, .reddit, .tumblr, .flickr, .lastfm, .spotify,
]

/// A shipped descriptor that is missing here fails `everyShippedDescriptorHasItsErrorsTestedAndItsSetupTold`.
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
    func everyReplayPassesAndEveryShippedStreamHasOne(id: String) throws {
        let descriptor = try #require(try Catalog(folders: [], auth: AuthSchemes.builtIn).descriptor(id))
        let results = try ReplayResult.all(at: "\(projectRoot)/Tests/Replays/\(id)", of: descriptor)
        for problem in results.flatMap(\.problems) { Issue.record("\(problem)") }
        #expect(results.unexercisedStreams(of: descriptor) == [], "Add a replay in which each brings a record.")
    }

    @Test func everyFolderOfReplaysIsAShippedDescriptors() {
        let folders = Files.names(in: "\(projectRoot)/Tests/Replays").filter { !$0.hasPrefix(".") }
        #expect(folders == Catalog(folders: [], auth: AuthSchemes.builtIn).ids)
    }

    @Test func theStandInsServeTheirStreams() throws {
        let tweets = ["me", "posts", "mentions", "home", "likes", "followers", "following"]
        try TwitterV1Tests.provider.expectEntries(in: tweets)
        try TwitterTests.provider.expectEntries(in: tweets + ["bookmarks", "lists", "list_members"])
        try RecurseTests.provider.expectEntries(in: ["me", "profiles", "batches", "hub_visits"])
        try DiscogsTests.provider.expectEntries(in: [
            "me", "profile", "folders", "collection", "wantlist", "lists", "list_items", "value", "search",
        ])
    }

    @Test(arguments: Catalog(folders: [], auth: AuthSchemes.builtIn).ids)
    func everyShippedDescriptorHasItsErrorsTestedAndItsSetupTold(id: String) throws {
        let descriptor = try #require(try Catalog(folders: [], auth: AuthSchemes.builtIn).descriptor(id))
        let provider = try #require(testedProviders.first { $0.id == id }, "Add its tests to testedProviders.")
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
