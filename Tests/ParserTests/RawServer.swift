import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// Answers with whatever bytes a test chooses, which a well-behaved server could not be made to send.
final class RawServer: Sendable {
    /// Gets each request's number, from 1. Returns whether the connection stays open.
    typealias Script = @Sendable (Connection, Int) -> Bool

    private let socket: LoopbackSocket
    private let log = Mutex<[(connection: Int, head: String)]>([])
    let url: WebAddress

    /// The head of each request, and the number of the connection that it came on.
    var requests: [(connection: Int, head: String)] { log.withLock { $0 } }

    init(script: @escaping Script) throws {
        socket = try LoopbackSocket(port: 0)
        guard let url = WebAddress("http://127.0.0.1:\(socket.port)/path?key=hush") else {
            throw Failure("No address.")
        }
        self.url = url
        try startThread {
            for number in 1... {
                guard let connection = self.socket.nextConnection(timeout: .minutes(5)) else { return }
                try? startThread { self.serve(connection, number: number, script: script) }
            }
        }
    }

    func stop() { socket.stop() }

    private func serve(_ connection: Connection, number: Int, script: Script) {
        var received: [UInt8] = []
        while let more = connection.receive(timeout: .minutes(5)) {
            received += more
            guard received.position(of: "\r\n\r\n".bytes) != nil else { continue }
            let count = log.withLock {
                $0.append((number, String(utf8: received)))
                return $0.count
            }
            received = []
            guard script(connection, count) else { return }
        }
    }
}
