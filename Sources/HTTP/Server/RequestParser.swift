import SocialSyncSupport

/// Reads the HTTP/1.1 requests that reach a loopback listener.
package enum RequestParser {
    package enum Outcome {
        case incomplete
        case malformed
        /// `length` is how many bytes the request took.
        case request(Request, length: Int)
    }

    private static let headLimit = 64 << 10
    private static let bodyLimit = 1 << 20

    package static func parse(_ bytes: [UInt8]) -> Outcome {
        guard let headSize = bytes.position(of: "\r\n\r\n".bytes).map({ $0 + 4 }) else {
            return bytes.count >= headLimit ? .malformed : .incomplete
        }
        guard headSize <= headLimit, var request = request(head: bytes[..<(headSize - 4)]),
            let length = bodyLength(request.headers)
        else { return .malformed }
        guard bytes.count >= headSize + length else { return .incomplete }
        request.body = Array(bytes[headSize..<headSize + length])
        return .request(request, length: headSize + length)
    }

    private static func request(head: ArraySlice<UInt8>) -> Request? {
        let head = MessageHead(lines: head.split(separator: UInt8(ascii: "\n")).map { String(utf8: $0) })
        let start = head.startLine
        let headers = head.headers
        guard start.count == 3, Headers.isValid(name: start[0]), start[1].utf8.starts(with: "/".utf8),
            ["HTTP/1.0", "HTTP/1.1"].contains(start[2]), !head.isIrregular, headers.invalidName == nil,
            let host = WebAddress("http://\(headers["Host"] ?? "127.0.0.1")"),
            let url = WebAddress(host.origin + start[1])
        else { return nil }
        return Request(method: start[0], url: url, headers: headers)
    }

    private static func bodyLength(_ headers: Headers) -> Int? {
        let text = headers["Content-Length"] ?? "0"
        guard headers["Transfer-Encoding"] == nil, text.utf8.allSatisfy(\.isDigit) else { return nil }
        return Int(text).flatMap { $0 <= bodyLimit ? $0 : nil }
    }
}
