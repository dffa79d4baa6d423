import SocialSyncHTTP
import SocialSyncSupport

/// A request as RFC 5849 reads it. The parsing and encoding are its own, so that a fault in the client's cannot
/// cancel out here.
struct SignedRequest {
    private typealias Pair = (name: [UInt8], value: [UInt8])

    private let request: Request
    private var pairs: [Pair]

    /// Nil if the Authorization header is malformed.
    init?(_ request: Request) {
        self.request = request
        pairs = Self.formPairs(Array(request.url.query.utf8))
        if request.headers["Content-Type"]?.hasPrefix("application/x-www-form-urlencoded") == true {
            pairs += Self.formPairs(request.body)
        }
        guard let header = request.headers["Authorization"], header.lowercased().hasPrefix("oauth ") else { return }
        for field in header.dropFirst(6).split(separator: ",") {
            let parts = field.drop { $0 == " " }.split(separator: "\"", omittingEmptySubsequences: false)
            guard parts.count == 3, parts[0].hasSuffix("="), parts[2].allSatisfy({ $0 == " " }) else { return nil }
            if parts[0] == "realm=" { continue }
            // A bare `&` is let through because some providers document PLAINTEXT signatures that way.
            guard parts[1].utf8.allSatisfy({ Self.isUnreserved($0) || "%&".utf8.contains($0) }) else { return nil }
            pairs.append((Self.decode(parts[0].dropLast().utf8), Self.decode(parts[1].utf8)))
        }
    }

    subscript(name: String) -> String? {
        pairs.first { $0.name.elementsEqual(name.utf8) }.map { String(decoding: $0.value, as: UTF8.self) }
    }

    var repeatedNames: [String] {
        Dictionary(grouping: pairs, by: \.name).filter { $0.value.count > 1 }.keys.map { Self.encode($0) }
    }

    func isSigned(consumerSecret: String, tokenSecret: String) -> Bool {
        let key = Self.encode(consumerSecret.utf8) + "&" + Self.encode(tokenSecret.utf8)
        switch self["oauth_signature_method"] {
        case "PLAINTEXT": return self["oauth_signature"] == key
        case "HMAC-SHA1":
            return self["oauth_signature"] == Digest.sha1.hmac(key: key.bytes, message: baseString.bytes).base64
        default: return false
        }
    }

    /// Section 3.4.1.
    private var baseString: String {
        let signed = pairs.filter { !$0.name.elementsEqual("oauth_signature".utf8) }
        let encoded: [(String, String)] = signed.map { (Self.encode($0.name), Self.encode($0.value)) }
        let parameters = encoded.sorted { $0 < $1 }.map { "\($0)=\($1)" }.joined(separator: "&")
        let parts = [request.method.uppercased(), request.url.origin + request.url.path, parameters]
        return parts.map { Self.encode($0.utf8) }.joined(separator: "&")
    }

    private static func formPairs(_ bytes: [UInt8]) -> [Pair] {
        let spaced = bytes.map { $0 == UInt8(ascii: "+") ? UInt8(ascii: " ") : $0 }
        return spaced.split(separator: UInt8(ascii: "&")).map { field in
            let name = field.prefix { $0 != UInt8(ascii: "=") }
            return (decode(name), decode(field.dropFirst(name.count + 1)))
        }
    }

    private static let unreserved = Set("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~".utf8)

    private static func isUnreserved(_ byte: UInt8) -> Bool { unreserved.contains(byte) }

    /// Section 3.6.
    private static func encode(_ bytes: some Sequence<UInt8>) -> String {
        bytes.map { byte in
            isUnreserved(byte)
                ? String(Unicode.Scalar(byte)) : (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
        }.joined()
    }

    private static func decode(_ bytes: some Sequence<UInt8>) -> [UInt8] {
        let runs = Array(bytes).split(separator: UInt8(ascii: "%"), omittingEmptySubsequences: false)
        var result = Array(runs[0])
        for run in runs.dropFirst() {
            if run.count >= 2, let byte = UInt8(String(decoding: run.prefix(2), as: UTF8.self), radix: 16) {
                result += [byte] + run.dropFirst(2)
            } else {
                result += [UInt8(ascii: "%")] + run
            }
        }
        return result
    }
}
