import Foundation
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// What takes real processes: a kill, and a race for one refresh token.
struct ProcessTests {
    private let provider = RotatingProvider()
    private let offered = Shared<[String]>([])

    private func serve(before: @escaping @Sendable (Request) -> Void) throws -> LoopbackServer {
        provider.expire()
        return try LoopbackServer(handler: { [provider, offered] request in
            if let token = request.form["refresh_token"] { offered.update { $0.append(token) } }
            before(request)
            return provider.respond(to: request)
        })
    }

    private func folder(for server: LoopbackServer, stream: String = "list1") throws -> ScratchFolder {
        let folder = try ScratchFolder()
        try folder.write(Rig.descriptor(auth: Rig.oauth2), to: "providers/test.json")
        try folder.write(
            Rig.config(#"\#(Rig.seeded), "origin": "\#(server.origin)", "streams": ["\#(stream)"]"#), to: "config.json")
        return folder
    }

    /// `prelude` is a line of bash that sets up the process, as a supervisor or a limits file might.
    private func sync(in folder: ScratchFolder, after prelude: String) throws -> String {
        let script = #"\#(prelude); "$0" sync --config "$1" 2>&1; echo "exit $?""#
        let command = ["bash", "-c", script, Binary.path, folder.path + "/config.json"]
        return String(utf8: try Subprocess.output(of: command, timeout: .seconds(120)))
    }

    @Test func aFailedSecretCommandIsNoTokenEvenIfExitStatusesAreIgnored() throws {
        let server = try serve { _ in Issue.record("A request was sent.") }
        defer { server.stop() }
        let folder = try folder(for: server)
        let failing = #"{"command": ["sh", "-c", "echo locked; exit 7"]}"#
        try folder.write(try folder.read("config.json").replacing(#""access-1""#, with: failing), to: "config.json")
        let output = try sync(in: folder, after: "trap '' CHLD")
        #expect(output.contains("exit status 7") && output.hasSuffix("exit 1\n"), "\(output)")
    }

    @Test func aRotatedTokenSurvivesAKillAtItsFirstUse() throws {
        let arrived = DispatchSemaphore(value: 0)
        let killed = DispatchSemaphore(value: 0)
        let server = try serve { [offered] request in
            guard request.headers["Authorization"] == "Bearer access-2", offered.value.count == 1 else { return }
            arrived.signal()
            killed.wait()
            killed.signal()
        }
        defer { server.stop() }
        let folder = try folder(for: server)
        let first = try Binary(["sync"], in: folder)
        try #require(arrived.wait(timeout: .now() + 120) == .success)
        first.send(SIGKILL)
        #expect(try first.finish().status == SIGKILL)
        killed.signal()
        provider.expire()
        #expect(try Binary.run(["sync"], in: folder).status == 0)
        #expect(offered.value == ["refresh-1", "refresh-2"])
    }

    /// The endpoint answers only once both processes have been refused.
    @Test func twoProcessesWithOneExpiredTokenRefreshOnce() throws {
        let refused = Shared(Set<String>())
        let bothRefused = DispatchGroup()
        for _ in 0..<2 { bothRefused.enter() }
        let server = try serve { request in
            if request.url.path == "/token" {
                _ = bothRefused.wait(timeout: .now() + 25)
            } else if refused.update({ $0.insert(request.url.path).inserted }) {
                bothRefused.leave()
            }
        }
        defer { server.stop() }
        let folders = try ["list1", "list2"].map { try folder(for: server, stream: $0) }
        let shared = try folders[0].write("", to: "social.credentials")
        try FileManager.default.createSymbolicLink(
            atPath: folders[1].path + "/social.credentials", withDestinationPath: shared)
        for process in try folders.map({ try Binary(["sync"], in: $0) }) {
            let outcome = try process.finish()
            #expect(outcome.status == 0, "\(outcome.errors)")
        }
        withExtendedLifetime(folders) { #expect(offered.value == ["refresh-1"]) }
    }
}
