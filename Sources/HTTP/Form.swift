import SocialSyncSupport

/// The decoded pairs of a query or a form body, in order. Names may repeat.
package struct Form: Sendable, ExpressibleByArrayLiteral {
    package static let contentType = "application/x-www-form-urlencoded"

    package var pairs: [(name: String, value: String)]

    package init(_ pairs: [(name: String, value: String)]) { self.pairs = pairs }
    package init(arrayLiteral pairs: (String, String)...) { self.pairs = pairs }

    package init(parsing text: String) {
        pairs = text.utf8.split(separator: UInt8(ascii: "&")).map { pair in
            let (name, value) = String(utf8: pair.map { $0 == "+" ? UInt8(ascii: " ") : $0 }).cut(at: "=")
            return (name.percentDecoded, value?.percentDecoded ?? "")
        }
    }

    /// Reading gives the first value. Writing replaces them all.
    package subscript(name: String) -> String? {
        get { pairs.first { $0.name == name }?.value }
        set {
            pairs.removeAll { $0.name == name }
            if let newValue { pairs.append((name, newValue)) }
        }
    }

    package var encoded: String {
        pairs.map { "\($0.name.percentEncoded())=\($0.value.percentEncoded())" }.joined(separator: "&")
    }
}
