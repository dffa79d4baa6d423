import SocialSyncJSON
import SocialSyncSupport

/// RFC 8259 read the slow and obvious way, sharing nothing with the scanner, so that the two can be compared.
struct ReferenceJSON {
    private struct Invalid: Error {}
    private static let escapes: [Unicode.Scalar: UInt16] = [
        "\"": 34, "\\": 92, "/": 47, "b": 8, "f": 12, "n": 10, "r": 13, "t": 9,
    ]

    private var rest: ArraySlice<Unicode.Scalar>

    static func value(of bytes: [UInt8]) -> JSONValue? {
        var reader = ReferenceJSON(rest: Array(String(utf8: bytes).unicodeScalars)[...])
        _ = reader.take(oneOf: "\u{FEFF}")
        let value = try? reader.paddedValue(depth: 0)
        return reader.rest.isEmpty ? value : nil
    }

    private mutating func paddedValue(depth: Int) throws -> JSONValue {
        skipSpace()
        defer { skipSpace() }
        if take(oneOf: "\"") { return .string(try restOfString()) }
        if take(oneOf: "[") {
            return .array(try list(until: "]", depth: depth) { try $0.paddedValue(depth: depth + 1) })
        }
        if take(oneOf: "{") { return .object(try list(until: "}", depth: depth) { try $0.member(depth: depth + 1) }) }
        for (word, value) in [("null", JSONValue.null), ("true", true), ("false", false)]
        where rest.starts(with: word.unicodeScalars) {
            rest.removeFirst(word.count)
            return value
        }
        return try number()
    }

    private mutating func list<Part>(until closer: String, depth: Int, part: (inout Self) throws -> Part) throws
        -> [Part]
    {
        guard depth < 256 else { throw Invalid() }
        skipSpace()
        if take(oneOf: closer) { return [] }
        var parts = [try part(&self)]
        while take(oneOf: ",") { parts.append(try part(&self)) }
        guard take(oneOf: closer) else { throw Invalid() }
        return parts
    }

    private mutating func member(depth: Int) throws -> (name: String, value: JSONValue) {
        guard case .string(let name) = try paddedValue(depth: depth), take(oneOf: ":") else { throw Invalid() }
        return (name, try paddedValue(depth: depth))
    }

    private mutating func restOfString() throws -> String {
        var units: [UInt16] = []
        while let scalar = rest.popFirst(), scalar >= " " {
            if scalar == "\"" { return String(decoding: units, as: UTF16.self) }
            units += scalar == "\\" ? [try escapedUnit()] : Array(scalar.utf16)
        }
        throw Invalid()
    }

    private mutating func escapedUnit() throws -> UInt16 {
        guard take(oneOf: "u") else {
            guard let unit = rest.popFirst().flatMap({ Self.escapes[$0] }) else { throw Invalid() }
            return unit
        }
        let digits = rest.prefix(4)
        guard (0..<4).allSatisfy({ _ in take(oneOf: "0123456789abcdefABCDEF") }),
            let unit = UInt16(String(String.UnicodeScalarView(digits)), radix: 16)
        else { throw Invalid() }
        return unit
    }

    private mutating func number() throws -> JSONValue {
        let start = rest
        _ = take(oneOf: "-")
        if !take(oneOf: "0") { try digits() }
        if take(oneOf: ".") { try digits() }
        if take(oneOf: "eE") {
            _ = take(oneOf: "+-")
            try digits()
        }
        return .number(String(String.UnicodeScalarView(start.dropLast(rest.count))))
    }

    private mutating func digits() throws {
        guard take(oneOf: "0123456789") else { throw Invalid() }
        while take(oneOf: "0123456789") {}
    }

    private mutating func skipSpace() { while take(oneOf: " \t\r\n") {} }

    private mutating func take(oneOf wanted: String) -> Bool {
        guard let next = rest.first, wanted.unicodeScalars.contains(next) else { return false }
        rest.removeFirst()
        return true
    }
}
