import Foundation
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport

/// A provider with two one-page collections, `books` and `films`.
enum Shelves {
    static let descriptor = """
        {"format": 1, "id": "test", "name": "Test", "base_url": "https://api.example.org",
         "auth": [{"type": "token", "headers": {"Authorization": "Bearer {secrets.token}"}}],
         "rate_limits": [{"remaining": "Left", "reset": "Reset", "reset_format": "delay"}],
         "shapes": {"thing": {"kind": "item", "type": "thing", "id": "$.id"}},
         "streams": {
           "books": {"type": "collection", "path": "/books", "shape": "thing", "paging": {"type": "link"}},
           "films": {"type": "collection", "path": "/films", "shape": "thing", "every": "6h"}}}
        """
    static let page = Response(json: #"[{"id": 1}, {"id": 2}]"#)

    static func config(
        _ names: [String] = ["home"], origin: String = "http://127.0.0.1:1", token: String = #""sesame-1234""#,
        streams: String = #"["books", "films"]"#
    ) -> String {
        let accounts = names.map {
            #""\#($0)": {"provider": "test", "origin": "\#(origin)", "secrets": {"token": \#(token)}, "#
                + #""streams": \#(streams)}"#
        }
        return #"{"http": {"retries": 0}, "accounts": {\#(accounts.joined(separator: ", "))}}"#
    }

    static func harness(
        config: String = config(), clock: VirtualClock = VirtualClock(),
        _ handler: @escaping FakeTransport.Handler = { _ in page }
    ) throws -> Harness { try Harness(config: config, descriptor: descriptor, clock: clock, handler: handler) }
}

/// `Shelves` on a loopback port, with a folder that is set up to sync from it.
final class ShelfServer: Sendable {
    let folder: ScratchFolder
    let origin: String
    let paths = Shared<[String]>([])
    let status = Shared(200)
    /// While set, each request waits for `release`.
    let stalls = Shared(false)
    private let server: LoopbackServer
    private let arrived = DispatchSemaphore(value: 0)
    private let released = DispatchSemaphore(value: 0)

    /// `books` has two pages.
    init(streams: String = #"["books"]"#) throws {
        server = try LoopbackServer { [paths, status, stalls, arrived, released] request in
            let path = String(request.url.description.dropFirst(request.url.origin.count))
            let waits = stalls.value
            paths.update { $0.append(path) }
            arrived.signal()
            if waits { released.wait() }
            guard path == "/books" else { return Response(json: #"[{"id": 3}]"#, status: status.value) }
            return Response(
                status: status.value, headers: ["Link": #"</books?page=2>; rel="next""#], body: Shelves.page.body)
        }
        folder = try ScratchFolder()
        origin = server.origin
        try folder.write(Shelves.descriptor, to: "providers/test.json")
        try folder.write(Shelves.config(origin: origin, streams: streams), to: "config.json")
    }

    deinit {
        release()
        server.stop()
    }

    func awaitRequest() throws {
        guard arrived.wait(timeout: .now() + 120) == .success else { throw Failure("No request came.") }
    }

    func release() {
        stalls.value = false
        released.signal()
    }

    @discardableResult func run(_ words: String...) throws -> Binary.Outcome { try Binary.run(words, in: folder) }
}
