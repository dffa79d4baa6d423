import SocialSyncCCurl
import SocialSyncSupport
import Synchronization

/// HTTP through libcurl, because URLSession on Linux ends the process on some valid replies and cannot cap a
/// compressed body.
package final class CurlTransport: Transport {
    /// After decompression.
    package static let bodyLimit = 32 << 20
    private static let idleLimit = 64

    /// A handle keeps its connections open, and a new TLS session costs far more than a request.
    private let idle = Mutex<[(origin: String, handle: CurlHandle)]>([])

    package init() {}

    package func send(_ request: Request, timeout: Duration) throws(TransportError) -> Response {
        if let name = request.headers.invalidName {
            throw TransportError(.permanent, "the header '\(name.printable)' holds a line break or control character")
        }
        guard Headers.isValid(name: request.method) else {
            throw TransportError(.permanent, "'\(request.method.printable)' is not an HTTP method")
        }
        let origin = request.url.origin
        let kept = idle.withLock { idle in idle.lastIndex { $0.origin == origin }.map { idle.remove(at: $0).handle } }
        guard let handle = kept ?? CurlHandle() else { throw TransportError(.network, "libcurl could not start") }
        defer { idle.withLock { $0 = $0.suffix(Self.idleLimit - 1) + [(origin, handle)] } }
        return try handle.perform(request, timeout: timeout)
    }
}

/// The values of libcurl's `CURLOPT_` constants.
private enum Option: Int32 {
    case postFieldSize = 60
    case freshConnect = 74
    case noSignal = 99
    case timeoutMilliseconds = 155
    case pathAsIs = 234
    case bufferSize = 98
    case noBody = 44
    case suppressConnectHeaders = 265
    case writeData = 10001
    case url = 10002
    case httpHeader = 10023
    case headerData = 10029
    case customRequest = 10036
    case caInfo = 10065
    case acceptEncoding = 10102
    case copyPostFields = 10165
    case noProxy = 10177
    case beforeRequestData = 10313
    case writeFunction = 20011
    case headerFunction = 20079
    /// Since libcurl 7.80. An older one ignores it.
    case beforeRequestFunction = 20312
}

/// The values of the `CURLE_` constants that get words of their own.
private enum Outcome: Int32 {
    case ok = 0
    case partialFile = 18
    case operationTimedOut = 28
    case peerFailedVerification = 60
    case badCACertificateFile = 77
}

/// Used by one thread at a time: the transport takes it out of the idle list for each request.
private final class CurlHandle: @unchecked Sendable {
    private static let libraryStart: Void = ccurl_start()
    private let handle: UnsafeMutableRawPointer
    private let trustedCertificates = CurrentProcess.variable("SSL_CERT_FILE")?.nonEmpty

    init?() {
        Self.libraryStart
        guard let handle = ccurl_open() else { return nil }
        self.handle = handle
    }

    deinit { ccurl_close(handle) }

    func perform(_ request: Request, timeout: Duration) throws(TransportError) -> Response {
        let reply = ReplyCollector()
        let headers = Self.headerLines(of: request).reduce(nil) { ccurl_append($0, $1) }
        defer {
            ccurl_reset(handle)
            ccurl_free_list(headers)
        }
        configure(for: request, timeout: timeout)
        ccurl_set_pointer(handle, Option.httpHeader.rawValue, headers)
        deliver(to: reply)
        let code = withExtendedLifetime(reply) { ccurl_perform(handle) }
        let host = request.url.host
        if let excess = reply.excess { throw TransportError(.permanent, "\(host) sent \(excess)") }
        let cause = String(cString: ccurl_describe(code))
        switch Outcome(rawValue: code) {
        // libcurl's own second try has the nonce of the first, so a refusal of it says nothing about the credentials.
        case .ok where reply.timesSent > 1 && [400, 401].contains(reply.response.status):
            throw TransportError(.network, "\(host) closed the connection before it answered")
        case .ok where reply.hasWholeHead: return reply.response
        case .ok: throw TransportError(.network, "\(host) closed the connection in the middle of its headers")
        case .partialFile: throw TransportError(.network, "\(host) closed the connection in the middle of its reply")
        case .operationTimedOut:
            throw TransportError(.timedOut, "\(host) did not answer in full within \(timeout.brief)")
        case .peerFailedVerification:
            throw TransportError(
                .permanent,
                "the certificate of \(host) is expired, for another name or from an unknown authority. "
                    + "To trust a private authority, name its file in SSL_CERT_FILE")
        case .badCACertificateFile:
            throw TransportError(
                .permanent, "the trusted certificates cannot be read. Check SSL_CERT_FILE, or install ca-certificates")
        case nil:
            if let shortage = CurrentProcess.shortage { throw TransportError(.network, shortage.description) }
            throw TransportError(.network, "the request to \(host) failed (\(cause))")
        }
    }

    private static func headerLines(of request: Request) -> [String] {
        var headers = request.headers
        headers["User-Agent"] = headers["User-Agent"] ?? Product.userAgent
        // To libcurl, `Name;` is an empty header, and `Name:` leaves out one that it would add itself.
        var lines = headers.map { $0.value.isEmpty ? "\($0.name);" : "\($0.name): \($0.value)" }
        lines.append("Expect:")
        if headers["Content-Type"] == nil { lines.append("Content-Type:") }
        return lines
    }

    private func configure(for request: Request, timeout: Duration) {
        set(.url, request.url.description)
        set(.noSignal, 1)
        set(.pathAsIs, 1)
        set(.suppressConnectHeaders, 1)
        set(.bufferSize, 128 << 10)
        set(.timeoutMilliseconds, max(1, timeout.milliseconds))
        set(.acceptEncoding, "")
        if request.url.isLoopback { set(.noProxy, "*") }
        if let trustedCertificates { set(.caInfo, trustedCertificates) }
        guard request.method != "GET" else { return }
        // libcurl sends a request again when a reused connection dies, which would spend a refresh token twice.
        set(.freshConnect, 1)
        set(.customRequest, request.method)
        set(.postFieldSize, request.body.count)
        ccurl_set_pointer(handle, Option.copyPostFields.rawValue, request.body + [0])
        if request.method == "HEAD" { set(.noBody, 1) }
    }

    private func deliver(to reply: ReplyCollector) {
        let context = Unmanaged.passUnretained(reply).toOpaque()
        ccurl_set_pointer(handle, Option.headerData.rawValue, context)
        ccurl_set_pointer(handle, Option.writeData.rawValue, context)
        ccurl_set_pointer(handle, Option.beforeRequestData.rawValue, context)
        ccurl_set_watcher(handle, Option.beforeRequestFunction.rawValue) { context, _, _, _, _ in
            ReplyCollector.at(context)?.timesSent += 1
            return 0
        }
        ccurl_set_receiver(handle, Option.headerFunction.rawValue) { bytes, _, count, context in
            ReplyCollector.at(context)?.addHeadLine(UnsafeRawBufferPointer(start: bytes, count: count)) ?? 0
        }
        ccurl_set_receiver(handle, Option.writeFunction.rawValue) { bytes, _, count, context in
            ReplyCollector.at(context)?.addBody(UnsafeRawBufferPointer(start: bytes, count: count)) ?? 0
        }
    }

    private func set(_ option: Option, _ number: Int) { ccurl_set_number(handle, option.rawValue, number) }
    private func set(_ option: Option, _ text: String) { ccurl_set_text(handle, option.rawValue, text) }
}

/// Each `add` returns how many bytes it took. Taking none makes libcurl give up.
private final class ReplyCollector {
    private static let headLimit = 256 << 10

    var response = Response(status: 0)
    /// libcurl reports success when the peer closes before the blank line.
    var hasWholeHead = false
    var excess: String?
    var timesSent = 0
    private var headSize = 0
    private var headLines: [String] = []

    static func at(_ context: UnsafeMutableRawPointer?) -> ReplyCollector? {
        context.map { Unmanaged<ReplyCollector>.fromOpaque($0).takeUnretainedValue() }
    }

    func addHeadLine(_ bytes: UnsafeRawBufferPointer) -> Int {
        headSize += bytes.count
        guard headSize <= Self.headLimit else { return refuse("headers of over 256 KB") }
        // What follows the final head is trailers.
        if hasWholeHead { return bytes.count }
        guard bytes.allSatisfy({ $0 == "\r" || $0 == "\n" }) else {
            headLines.append(String(utf8: bytes))
            return bytes.count
        }
        // libcurl has a parser of its own for the fields only from 7.83 on, which Ubuntu 22.04 lacks.
        let head = MessageHead(lines: headLines)
        headLines = []
        response = Response(status: head.status ?? 0, headers: head.headers)
        hasWholeHead = response.status >= 200
        let length = response.headers["Content-Length"].flatMap { Int($0) } ?? 0
        response.body.reserveCapacity(min(max(0, length), CurlTransport.bodyLimit))
        return bytes.count
    }

    func addBody(_ bytes: UnsafeRawBufferPointer) -> Int {
        let size = response.body.count + bytes.count
        guard size <= CurlTransport.bodyLimit else { return refuse("a reply of over 32 MB") }
        // Doubling a large buffer holds both copies at once. Reserved pages cost nothing until they are written.
        if size > response.body.capacity, size > 2 << 20 { response.body.reserveCapacity(CurlTransport.bodyLimit) }
        response.body.append(contentsOf: bytes)
        return bytes.count
    }

    private func refuse(_ what: String) -> Int {
        excess = what
        return 0
    }
}
