import SocialSyncHTTP
import SocialSyncSupport
import Testing

@Suite struct ListenerTests {
    @Test func requestIsReadUpToItsLength() throws {
        let first = "POST /t?code=a%2Fb HTTP/1.1\r\nhost: localhost:81\r\nContent-Length: 3\r\n\r\na=1"
        guard case .request(let request, let length) = RequestParser.parse((first + "GET").bytes) else {
            throw Failure("The request was not read.")
        }
        #expect("\(request.method) \(request.url)" == "POST http://localhost:81/t?code=a%2Fb")
        #expect(request.body == "a=1".bytes)
        #expect(length == first.utf8.count)
    }

    @Test(
        arguments: [
            "GET /", "GET a HTTP/1.1", "GET / HTTP/2", "GET / HTTP/1.1x", "G(T / HTTP/1.1", "GET /a b HTTP/1.1",
        ]
            + [
                "no colon", "A : b", " folded: b", "A: b\rC: d", "A: b\0", "Host: a@b", "Transfer-Encoding: chunked",
                "Content-Length: -1", "Content-Length: +0", "Content-Length: 1048577",
                "Content-Length: 99999999999999999999",
                "Content-Length: 0\r\nContent-Length: 1",
            ].map { "POST / HTTP/1.1\r\n\($0)" })
    func malformedRequestsAreRefused(head: String) { #expect(isMalformed(head + "\r\n\r\n")) }

    @Test(arguments: [(65_000, false), (66_000, true)], ["", "\r\n\r\n"])
    func headIsLimitedTo64KB(row: (size: Int, isRefused: Bool), ending: String) {
        #expect(
            isMalformed("GET / HTTP/1.1\r\nA: " + String(repeating: "a", count: row.size) + ending) == row.isRefused)
    }

    @Test func serverAnswersRealClients() throws {
        let server = try LoopbackServer {
            Response(status: 201, headers: ["Seen": "\($0.method)\r\nInjected: 1"], body: $0.body + [33])
        }
        defer { server.stop() }
        let transport = CurlTransport()
        let url = try #require(WebAddress(server.origin))
        let large = (0..<200_000).map { UInt8(truncatingIfNeeded: $0) }
        for (method, body, echo) in [
            ("POST", large, large + [33]), ("HEAD", [], []), ("GET", [], [33]), ("GET", [], [33]),
        ] {
            let response = try transport.send(Request(method: method, url: url, body: body), timeout: .seconds(60))
            #expect(response.status == 201)
            #expect(response.body == echo)
            #expect(response.headers["Seen"] == "\(method)  Injected: 1")
        }
    }

    @Test func takenPortIsToldFromOtherFaults() throws {
        let socket = try LoopbackSocket(port: 0)
        let error = #expect(throws: SystemError.self) {
            try LoopbackServer(port: socket.port) { _ in Response(status: 200) }
        }
        withExtendedLifetime(socket) { #expect(error?.isAddressInUse == true) }
    }

    private func isMalformed(_ text: String) -> Bool {
        if case .malformed = RequestParser.parse(text.bytes) { true } else { false }
    }
}
