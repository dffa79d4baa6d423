import Foundation
import SocialSync
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@testable import SocialSyncCLI

@Suite struct RunCommandTests {
    @Test func aBrokenConfigIsRefusedOnHangUpAndAGoodOneTakenUp() throws {
        let server = try ShelfServer()
        let service = try Binary(["run", "--json"], in: server.folder)
        _ = try service.line(startingWith: #"{"locked_out":false,"requests":2,"#)
        try server.folder.write(#"{"acounts": {}}"#, to: "config.json")
        service.send(SIGHUP)
        _ = try service.line(startingWith: "The config was not reloaded", inErrors: true)
        try server.folder.write(Shelves.config(origin: server.origin), to: "config.json")
        service.send(SIGHUP)
        _ = try service.line(startingWith: #"{"locked_out":false,"requests":1,"#)
        service.send(SIGTERM)
        let outcome = try service.finish()
        #expect(outcome.status == 0)
        #expect(outcome.errors.contains("Did you mean 'accounts'?"))
        #expect(server.paths.value == ["/books", "/books?page=2", "/films"])
    }

    @Test(arguments: [(Duration.hours(1), ["/books", "/books?page=2", "/films"]), (.zero, ["/books", "/films"])])
    func aReloadCutsAPassShortOnlyAfterItsGrace(grace: Duration, paths: [String]) throws {
        let server = try ShelfServer()
        server.stalls.value = true
        try serve(server, grace: grace) { service in
            try server.awaitRequest()
            try server.folder.write(Shelves.config(origin: server.origin, streams: #"["films"]"#), to: "config.json")
            service.reload()
            server.release()
            for _ in paths.dropFirst() { try server.awaitRequest() }
        }
        #expect(server.paths.value == paths)
    }

    @Test func reloadsSendNothingWhileAStreamBacksOff() throws {
        let server = try ShelfServer()
        server.status.value = 503
        let config = try server.folder.read("config.json").replacing(#""retries": 0"#, with: #""backoff": "50s""#)
        try server.folder.write(config, to: "config.json")
        try serve(server, grace: .hours(1)) { service in
            try server.awaitRequest()
            for _ in 1...200 { service.reload() }
        }
        #expect(server.paths.value == ["/books"])
    }

    @Test func itWakesWhenAStreamFallsDue() throws {
        let server = try ShelfServer(streams: #"[{"name": "films", "every": "1s"}]"#)
        let service = try Binary(["run"], in: server.folder)
        for _ in 1...2 { try server.awaitRequest() }
        service.send(SIGTERM)
        #expect(try service.finish().status == 0)
        #expect(try server.folder.rows("SELECT sum(requests) >= 2 FROM runs") == ["1"])
    }

    @Test func aForeignDatabaseEndsIt() throws {
        let server = try ShelfServer()
        try server.folder.write(String(repeating: "not a database ", count: 100), to: "social.db")
        #expect(try server.run("run").status == 2)
    }

    @Test(
        arguments: [
            ("all is well", Shelves.config(), Shelves.page, nil, 6 * 60),
            ("stopped at a bound", Shelves.config(), Shelves.page, 1, 1),
            ("an unset secret", Shelves.config(token: #"{"env": "UNSET"}"#), Shelves.page, nil, 5),
            ("needs a login", Shelves.config(), Response(status: 401), nil, 5),
            ("told to wait", Shelves.config(), Response(status: 429, headers: ["Retry-After": "1200"]), nil, 20),
            (
                "done for good", Shelves.config(streams: #"[{"name": "books", "every": "once"}]"#), Shelves.page, nil,
                nil
            ),
        ] as [(String, String, Response, Int?, Int?)])
    func itRestsAfterEachWayThatAPassCanEnd(_: String, config: String, reply: Response, bound: Int?, minutes: Int?)
        throws
    {
        let harness = try Shelves.harness(config: config) { _ in reply }
        try harness.sync { $0.maxRequests = bound }
        #expect(try pacing(after: harness).nextPass(only: []) == minutes.map { harness.clock.now + .minutes($0) })
    }

    @Test func itRestsAfterBeingLockedOut() throws {
        let harness = try Shelves.harness()
        let lock = try FileLock(path: harness.folder.path + "/social.db.lock")
        #expect(try withExtendedLifetime(lock) { try harness.sync() }.wasLockedOut)
        #expect(try pacing(after: harness).nextPass(only: []) == harness.clock.now + .minutes(1))
    }

    @Test func aLoginEndsTheRest() throws {
        let harness = try Shelves.harness { _ in Response(status: 401) }
        try harness.sync()
        let pacing = try pacing(after: harness)
        let engine = try harness.engine()
        let database = harness.folder.path + "/social.db"
        var alarm = Alarm(now: harness.clock.now)
        func timeLeft() throws -> Duration? {
            harness.clock.advance(by: .seconds(10))
            let stamps = [database, database + "-wal"].map(Files.stamp)
            return try alarm.timeLeft(at: harness.clock.now, stamps: stamps) { try pacing.nextPass(only: []) }
        }
        #expect(try timeLeft() == .seconds(290))
        try engine.noteLogin(of: engine.config.account(named: "home"), as: nil)
        #expect(try timeLeft() == nil)
    }

    @Test(arguments: [(10, 3590), (7200, nil), (-7200, nil)] as [(Int, Int?)])
    func aSuspendOrAClockSetBackEndsTheSleep(jump: Int, secondsLeft: Int?) {
        let start = VirtualClock().now
        var alarm = Alarm(now: start)
        let left = alarm.timeLeft(at: start + .seconds(jump), stamps: []) { start + .hours(1) }
        #expect(left == secondsLeft.map(Duration.seconds))
    }

    /// Runs a service in this process while `body` does, and then stops it.
    private func serve(_ server: ShelfServer, grace: Duration, during body: (Service) throws -> Void) throws {
        let words = ["run", "--quiet", "--config", server.folder.path + "/config.json"]
        let service = try Service(Invocation(words, commands: Program.commands), graceOnReload: grace)
        let failure = Shared<String?>(nil)
        let ended = DispatchSemaphore(value: 0)
        Thread.detachNewThread {
            do { try service.serve() } catch { failure.value = "\(error)" }
            ended.signal()
        }
        defer {
            service.stop(on: .terminate)
            #expect(ended.wait(timeout: .now() + 120) == .success)
            #expect(failure.value == nil)
        }
        try body(service)
    }

    private func pacing(after harness: Harness) throws -> Pacing {
        try Pacing(config: harness.engine().config, start: harness.clock.now, end: harness.clock.now)
    }
}
