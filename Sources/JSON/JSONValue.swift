import SocialSyncSupport

/// JSON to be written. An object keeps its members in order.
package enum JSONValue: Sendable {
    case null
    case bool(Bool)
    /// The number as it is to be written.
    case number(String)
    case string(String)
    case array([JSONValue])
    case object([(name: String, value: JSONValue)])

    package init(_ text: String?) { self = text.map(JSONValue.string) ?? .null }
    package init(_ number: Int?) { self = number.map { .number(String($0)) } ?? .null }

    package init(_ node: JSONNode) {
        switch node.kind {
        case .null: self = .null
        case .bool: self = .bool(node.bool == true)
        case .number: self = .number(String(utf8: node.raw))
        case .string: self.init(node.string)
        case .array: self = .array(node.elements.map(JSONValue.init))
        case .object: self = .object(node.members.map { ($0.name, JSONValue($0.value)) })
        }
    }

    /// On one line, with no spaces.
    package var text: String { written(indent: nil) }

    /// One member a line.
    package var indented: String { written(indent: "") }

    /// An object without its null members.
    package var droppingNulls: JSONValue {
        guard case .object(let members) = self else { return self }
        return .object(members.filter { if case .null = $0.value { false } else { true } })
    }

    private func written(indent: String?) -> String {
        let inner = indent.map { $0 + "  " }
        func enclosed(_ parts: [String], _ open: String, _ close: String) -> String {
            guard let indent, let inner, !parts.isEmpty else { return open + parts.joined(separator: ",") + close }
            return "\(open)\n\(inner)\(parts.joined(separator: ",\n" + inner))\n\(indent)\(close)"
        }
        switch self {
        case .null: return "null"
        case .bool(let value): return String(value)
        case .number(let text): return text
        case .string(let text): return Self.quoted(text)
        case .array(let elements): return enclosed(elements.map { $0.written(indent: inner) }, "[", "]")
        case .object(let members):
            let colon = indent == nil ? ":" : ": "
            return enclosed(members.map { Self.quoted($0.name) + colon + $0.value.written(indent: inner) }, "{", "}")
        }
    }

    private static func quoted(_ text: String) -> String {
        var result = "\""
        for scalar in text.unicodeScalars {
            switch scalar {
            case "\"": result += "\\\""
            case "\\": result += "\\\\"
            case "\n": result += "\\n"
            case "\r": result += "\\r"
            case "\t": result += "\\t"
            case "\0"..<" ", "\u{7F}"..."\u{9F}": result += "\\u00" + [UInt8(scalar.value)].hex
            default: result.unicodeScalars.append(scalar)
            }
        }
        return result + "\""
    }
}

extension JSONValue: ExpressibleByStringInterpolation, ExpressibleByIntegerLiteral, ExpressibleByBooleanLiteral,
    ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
    package init(stringLiteral value: String) { self = .string(value) }
    package init(integerLiteral value: Int) { self = .number(String(value)) }
    package init(booleanLiteral value: Bool) { self = .bool(value) }
    package init(arrayLiteral elements: JSONValue...) { self = .array(elements) }
    package init(dictionaryLiteral members: (String, JSONValue)...) { self = .object(members) }
}
