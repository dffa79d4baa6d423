import Dispatch
import Foundation
import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct LibraryTests {
    @Test func progressEndsWithTheReport() async throws {
        let worker = try Harness(streams: timeline(byCursor), handler: Feed(1...6).respond)
        let run = try worker.engine().start()
        var updates: [StreamReport] = []
        for await update in run.progress { updates.append(update) }
        #expect(Set(updates.map(\.added)) == [0, 2, 4, 6])
        #expect(try await run.report().streams == updates.suffix(1))
        #expect(updates.last?.state == .ok)
        #expect(updates.last?.nextDueAt == Date(timeIntervalSince1970: 1_767_346_200 + 86400))
    }

    @Test func cancellingARunStopsNoLaterOne() async throws {
        let feed = Feed(1...6)
        let worker = try Harness(streams: collection(byCursor), handler: feed.respond)
        let engine = try worker.engine()
        let (replies, replied) = AsyncStream<Void>.makeStream()
        let mayGoOn = DispatchSemaphore(value: 0)
        feed.afterReply.value = { _ in
            replied.finish()
            mayGoOn.wait()
        }
        let run = engine.start()
        for await _ in replies {}
        run.cancel()
        feed.afterReply.value = { _ in }
        mayGoOn.signal()
        #expect(try await run.report().streams.map(\.state) == [.partial])
        #expect(try worker.live == ["1", "2"])
        #expect(try await engine.run().streams.map(\.state) == [.ok])
    }

    @Test func aTaskThatIsCancelledEndsASyncThatWouldNotEndByItself() async throws {
        let pages = Shared(0)
        let (replies, replied) = AsyncStream<Void>.makeStream()
        let worker = try Harness(streams: collection(byCursor)) { _ in
            replied.finish()
            pages.value += 1
            return Response(json: #"{"data": [{"id": \#(pages.value)}], "next": "\#(pages.value)"}"#)
        }
        let engine = try worker.engine()
        let task = Task { try await engine.run(SyncOptions(maxRequests: 100_000)) }
        for await _ in replies {}
        task.cancel()
        #expect(try await task.value.streams[0].requests < 100_000)
    }

    private func kindOfError(_ call: () throws -> Void) -> EngineError.Kind? {
        #expect(throws: EngineError.self) { try call() }?.kind
    }

    @Test func errorsHaveAKind() async throws {
        let worker = try Harness(streams: timeline(), handler: Feed([]).respond)
        let missing = URL(filePath: worker.folder.path + "/none.json")
        #expect(kindOfError { _ = try Engine(configURL: missing) } == .invalidConfig)
        let engine = try worker.engine()
        let unknown = await #expect(throws: EngineError.self) { try await engine.run(SyncOptions(only: ["b"])) }
        #expect(unknown?.kind == .unknownName)
        try worker.folder.write("A shopping list, which is no database.", to: "social.db")
        #expect(kindOfError { _ = try engine.sync() } == .storage)
        #expect(kindOfError { _ = try engine.status() } == .storage)
    }

    @Test func statusTellsWhatASyncLeft() throws {
        let worker = try Harness(streams: timeline(byCursor), handler: Feed(1...6).respond)
        #expect(try worker.engine().status().map(\.state) == [.neverRun])
        try worker.sync { $0.maxRequests = 1 }
        let status = try #require(try worker.engine().status(only: ["a/s"]).first)
        #expect(status.state == .partial)
        #expect(status.entries == 2)
        #expect(status.openGaps == 1)
    }

    @Test func aLoginTellsWhoseAccountItIsAndRefusesAnotherPerson() throws {
        let auth = #""auth": [{"type": "token", "headers": {"Key": "{secrets.token}"}}],"#
        let me = #""me": {"type": "identity", "path": "/me", "shape": "user"}"#
        let worker = try Harness(streams: me, descriptor: auth, account: #""secrets": {"token": "some-key"}"#) { _ in
            Response(json: #"{"id": 7, "handle": "wren"}"#)
        }
        #expect(try worker.engine().logIn(to: "a", prompter: Visitor())?.handle == "wren")
        worker.answer(#"{"id": 8, "handle": "ivo"}"#)
        let error = #expect(throws: EngineError.self) { try worker.engine().logIn(to: "a", prompter: Visitor()) }
        #expect(error?.kind == .loginRefused)
        #expect(try worker.rows("SELECT handle FROM accounts") == ["wren"])
    }
}
