import SocialSyncSupport

final class JSONDocument: Sendable {
    let bytes: [UInt8]
    let tokens: [Token]

    init(bytes: [UInt8], tokens: [Token]) {
        self.bytes = bytes
        self.tokens = tokens
    }
}

/// A value inside scanned JSON. It keeps its original bytes, so a number of any size stays exact.
package struct JSONNode: Sendable {
    package enum Kind: UInt8, Sendable { case null, bool, number, string, array, object }

    let document: JSONDocument
    let index: Int

    /// Invalid UTF-8 becomes U+FFFD. With `relaxed`, comments and trailing commas pass.
    package init(parsing bytes: [UInt8], relaxed: Bool = false) throws(JSONError) {
        let valid = String(utf8: bytes).bytes
        let tokens = try Scanner.scan(valid, relaxed: relaxed)
        self.init(document: JSONDocument(bytes: valid, tokens: tokens), index: 0)
    }

    init(document: JSONDocument, index: Int) {
        self.document = document
        self.index = index
    }

    private var token: Token { document.tokens[index] }

    package var kind: Kind { token.kind }
    /// Where the value lies in the scanned text.
    package var range: Range<Int> { Int(token.start)..<Int(token.end) }
    package var raw: ArraySlice<UInt8> { document.bytes[range] }

    /// Null, or a string with nothing in it.
    package var isBlank: Bool { kind == .null || (kind == .string && range.count == 2) }

    /// Half a surrogate pair becomes U+FFFD.
    package var string: String? {
        guard kind == .string else { return nil }
        let contents = document.bytes[range.lowerBound + 1..<range.upperBound - 1]
        return token.hasEscapes ? String(utf8: unescaped(contents)) : String(utf8: contents)
    }

    /// A string's contents, or a number or Boolean as it was written.
    package var text: String? { kind == .number || kind == .bool ? String(utf8: raw) : string }

    package var bool: Bool? { kind == .bool ? raw.first == UInt8(ascii: "t") : nil }

    /// Also reads a number in a string, and a whole number written as `997.0`.
    package var int: Int? { text.flatMap(Int.init(wholeNumber:)) }

    /// The first member of that name.
    package subscript(key: String) -> JSONNode? {
        document.member(key.bytes, of: index).map { JSONNode(document: document, index: $0) }
    }

    /// None unless this is an array.
    package var elements: [JSONNode] { kind == .array ? children : [] }

    /// In written order; none unless this is an object.
    package var members: [(name: String, key: JSONNode, value: JSONNode)] {
        let children = kind == .object ? children : []
        return stride(from: 0, to: children.count, by: 2).map {
            (children[$0].string ?? "", children[$0], children[$0 + 1])
        }
    }

    /// This value and every value inside it, each before its contents. Keys are not among them.
    package var selfAndDescendants: [JSONNode] {
        var found: [JSONNode] = []
        var pending = [self]
        while let node = pending.popLast() {
            found.append(node)
            pending += node.values.reversed()
        }
        return found
    }

    /// Those of an object's members, or an array's elements.
    var values: [JSONNode] {
        let children = children
        guard kind == .object else { return children }
        return stride(from: 1, to: children.count, by: 2).map { children[$0] }
    }

    private var children: [JSONNode] {
        var result = [JSONNode]()
        var position = index + 1
        while position < token.next {
            result.append(JSONNode(document: document, index: position))
            position = Int(document.tokens[position].next)
        }
        return result
    }
}

extension Int {
    package init?(wholeNumber text: String) {
        if let exact = Int(text) {
            self = exact
            return
        }
        // From 2^53 on, a Double would round the number to a neighbour.
        guard let decimal = Double(decimal: text), abs(decimal) < 0x1p53, let value = Int(exactly: decimal) else {
            return nil
        }
        self = value
    }
}

extension Double {
    /// Unlike `Double(_:)`, refuses `nan`, `inf` and hexadecimal.
    package init?(decimal text: String) {
        guard text.utf8.allSatisfy({ $0.isDigit || "+-.eE".utf8.contains($0) }), let value = Double(text),
            value.isFinite
        else { return nil }
        self = value
    }
}

/// Decodes the inside of a string that the scanner has accepted.
func unescaped(_ text: ArraySlice<UInt8>) -> [UInt8] {
    var result: [UInt8] = []
    result.reserveCapacity(text.count)
    var index = text.startIndex
    func codeUnit(at start: Int) -> UInt32 { text[start..<start + 4].reduce(0) { $0 << 4 | UInt32($1.hexValue ?? 0) } }
    while let backslash = text[index...].firstIndex(of: UInt8(ascii: "\\")) {
        result += text[index..<backslash]
        index = backslash + 2
        switch text[backslash + 1] {
        case "n": result.append(10)
        case "t": result.append(9)
        case "r": result.append(13)
        case "b": result.append(8)
        case "f": result.append(12)
        case "u":
            var value = codeUnit(at: index)
            index += 4
            if value & 0xFC00 == 0xD800, text[index...].starts(with: "\\u".utf8),
                codeUnit(at: index + 2) & 0xFC00 == 0xDC00
            {
                value = 0x10000 + (value & 0x3FF) << 10 + codeUnit(at: index + 2) & 0x3FF
                index += 6
            }
            result += (Unicode.Scalar(value) ?? "\u{FFFD}").utf8
        case let byte: result.append(byte)
        }
    }
    result += text[index...]
    return result
}
