import SocialSyncHTTP
import SocialSyncSupport

extension FuzzCheck {
    static let requests = FuzzCheck(
        name: "requests",
        seeds: [
            "GET /callback?code=a%2Fb&state=c HTTP/1.1\r\nHost: 127.0.0.1:8765\r\nAccept: */*\r\n\r\n",
            "POST /token HTTP/1.0\r\nContent-Type: \(Form.contentType)\r\nContent-Length: 9\r\n\r\na=1+2&b=%GET",
            "PUT / HTTP/1.1\r\nHost: [::1]\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        ]
    ) { bytes in
        let outcome = RequestParser.parse(bytes)
        if case .incomplete = outcome { return }
        let followed = RequestParser.parse(bytes + "\r\n\r\nGET / HTTP/1.1\r\n\r\n".utf8)
        try require(summary(of: followed) == summary(of: outcome), "later bytes change no verdict")
        guard case .request(let request, let length) = outcome else { return }
        try require(
            length <= bytes.count && bytes[..<length].suffix(request.body.count) == request.body[...],
            "the body is the request's last bytes")
        for cut in [length / 2, length - 1] {
            try require(
                summary(of: RequestParser.parse(Array(bytes[..<cut]))) == "incomplete", "a part waits for the rest")
        }
        let written = wireForm(of: request)
        try require(summary(of: RequestParser.parse(written)) == summary(of: outcome), "a written request reads back")
        try require(
            !request.headers.fields.contains { $0.value.utf8.contains { [0, 10, 13].contains($0) } },
            "no header holds a line break or NUL")
        let form = request.form.encoded
        try require(Form(parsing: form).encoded == form, "a written form reads back")
    }
}

private func wireForm(of request: Request) -> [UInt8] {
    let lines = request.headers.fields.map { "\($0.name):\($0.value)\r\n" }.joined()
    return "\(request.method) \(request.url.path)?\(request.url.query) HTTP/1.1\r\n\(lines)\r\n".bytes + request.body
}

private func summary(of outcome: RequestParser.Outcome) -> String {
    switch outcome {
    case .incomplete: "incomplete"
    case .malformed: "malformed"
    case .request(let request, _): "\(request.url.origin) \(wireForm(of: request).base64)"
    }
}
