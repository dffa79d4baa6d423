import SocialSyncSupport

/// Header fields in order. Names match in any letter case.
public struct Headers: Sendable, ExpressibleByDictionaryLiteral {
    package internal(set) var fields: [(name: String, value: String)]

    /// Keeps the fields in the order given. A name may repeat.
    public init(dictionaryLiteral fields: (String, String)...) { self.fields = fields }

    /// Reading joins repeated fields with a comma. Writing replaces them all.
    public subscript(name: String) -> String? {
        get {
            let values = fields.filter { Self.same($0.name, name) }.map(\.value)
            return values.isEmpty ? nil : values.joined(separator: ", ")
        }
        set {
            fields.removeAll { Self.same($0.name, name) }
            if let newValue { fields.append((name, newValue)) }
        }
    }

    package func mapValues(_ change: (String) -> String) -> Headers {
        var changed = self
        changed.fields = fields.map { ($0.name, change($0.value)) }
        return changed
    }

    /// The first field that would break out of its line.
    var invalidName: String? {
        let isControl = { (byte: UInt8) in (byte < 32 && byte != "\t") || byte == 127 }
        return fields.first { !Self.isValid(name: $0.name) || $0.value.utf8.contains(where: isControl) }?.name
    }

    package static func isValid(name: String) -> Bool { !name.isEmpty && name.utf8.allSatisfy(\.isTokenCharacter) }

    private static func same(_ a: String, _ b: String) -> Bool {
        a.utf8.count == b.utf8.count && zip(a.utf8, b.utf8).allSatisfy { $0 == $1 || ($0.isLetter && $0 ^ 32 == $1) }
    }
}

extension Headers: Sequence {
    /// Gives each field in order, under its name as it was written. A repeated field comes once for each value.
    public func makeIterator() -> IndexingIterator<[(name: String, value: String)]> { fields.makeIterator() }
}

extension UInt8 {
    /// RFC 9110 section 5.6.2.
    var isTokenCharacter: Bool { isLetter || isDigit || "!#$%&'*+-.^_`|~".utf8.contains(self) }
}
