import SocialSyncSupport

/// An absolute `http` or `https` URL. Its path and query stay encoded as they came, so a provider's link is never
/// encoded twice.
public struct WebAddress: Hashable, Sendable, CustomStringConvertible {
    public private(set) var scheme: String
    /// In lower case. An IPv6 address keeps its brackets.
    public private(set) var host: String
    /// Nil for the scheme's default.
    public private(set) var port: Int?
    /// Percent-encoded, and never empty.
    public private(set) var path: String
    /// Percent-encoded, without the `?`.
    public private(set) var query: String

    /// Escapes bytes that may not stand in a URL and drops a fragment. Nil for a URL with a user name in it.
    public init?(_ text: String) {
        let (scheme, afterScheme) = text.cut(at: "#").before.cut(at: ":")
        self.scheme = scheme.lowercased()
        guard ["http", "https"].contains(self.scheme), let rest = afterScheme?.bytes, rest.starts(with: "//".utf8)
        else { return nil }
        let authority = rest.dropFirst(2).prefix { $0 != "/" && $0 != "?" }
        guard let (host, port) = Self.hostAndPort(String(utf8: authority).lowercased()) else { return nil }
        self.host = host
        self.port = port == (self.scheme == "http" ? 80 : 443) ? nil : port
        let (path, query) = String(utf8: rest[authority.endIndex...]).escapingIllegalURLBytes.cut(at: "?")
        self.path = path.nonEmpty ?? "/"
        self.query = query ?? ""
    }

    private static func hostAndPort(_ authority: String) -> (String, Int?)? {
        let bytes = authority.bytes
        let name: ArraySlice<UInt8>
        if bytes.first == UInt8(ascii: "["), let close = bytes.firstIndex(of: UInt8(ascii: "]")) {
            name = bytes[...close]
            guard close > 2, bytes[1..<close].allSatisfy({ $0.hexValue != nil || $0 == ":" || $0 == "." }) else {
                return nil
            }
        } else {
            name = bytes.prefix { $0.isLetter || $0.isDigit || "-._".utf8.contains($0) }
        }
        let rest = bytes[name.endIndex...]
        guard !name.isEmpty else { return nil }
        if rest.isEmpty || rest.elementsEqual(":".utf8) { return (String(utf8: name), nil) }
        guard rest.first == UInt8(ascii: ":"), rest.dropFirst().allSatisfy(\.isDigit),
            let port = UInt16(String(utf8: rest.dropFirst()))
        else { return nil }
        return (String(utf8: name), Int(port))
    }

    /// Such as `https://example.org:8443`.
    public var origin: String { "\(scheme)://\(host)\(port.map { ":\($0)" } ?? "")" }

    public var description: String { origin + path + (query.isEmpty ? "" : "?" + query) }

    /// A query parameter, decoded. Writing replaces every parameter of that name and leaves the others' bytes alone.
    public subscript(parameter name: String) -> String? {
        get { parameters[name] }
        set {
            query = query.split(separator: "&").filter { Form(parsing: String($0))[name] == nil }.joined(separator: "&")
            if let newValue { append([(name, newValue)]) }
        }
    }

    package var parameters: Form { Form(parsing: query) }

    package mutating func append(_ form: Form) {
        query = [query, form.encoded].filter { !$0.isEmpty }.joined(separator: "&")
    }

    package var isLoopback: Bool {
        // Resolvers read a leading zero as octal, so 0127.0.0.1 is another machine.
        let parts = host.split(separator: ".", omittingEmptySubsequences: false).map {
            $0.count > 1 && $0.first == "0" ? nil : UInt8($0)
        }
        return host == "localhost" || host == "[::1]" || (parts.count == 4 && parts[0] == 127 && !parts.contains(nil))
    }

    /// The same path and query at another origin.
    package func moved(to origin: WebAddress) -> WebAddress {
        var moved = origin
        (moved.path, moved.query) = (path, query)
        return moved
    }

    /// Resolves a link or a redirect against this address (RFC 3986 section 5.2).
    package func resolving(_ link: String) -> WebAddress? {
        let link = link.trimmed.cut(at: "#").before
        let (linkPath, linkQuery) = link.escapingIllegalURLBytes.cut(at: "?")
        if linkPath.prefix(while: { $0 != "/" }).contains(":") { return WebAddress(link)?.removingDotSegments }
        if linkPath.hasPrefix("//") { return WebAddress("\(scheme):\(link)")?.removingDotSegments }
        var resolved = self
        resolved.query = linkQuery ?? (linkPath.isEmpty ? query : "")
        if linkPath.isEmpty { return resolved }
        let folder = path[...(path.lastIndex(of: "/") ?? path.startIndex)]
        resolved.path = linkPath.hasPrefix("/") ? linkPath : folder + linkPath
        return resolved.removingDotSegments
    }

    private var removingDotSegments: WebAddress {
        let segments = path.split(separator: "/", omittingEmptySubsequences: false).dropFirst()
        var kept: [Substring] = []
        for segment in segments where segment != "." {
            if segment == ".." { _ = kept.popLast() } else { kept.append(segment) }
        }
        if segments.last == "." || segments.last == ".." { kept.append("") }
        var result = self
        result.path = "/" + kept.joined(separator: "/")
        return result
    }
}
