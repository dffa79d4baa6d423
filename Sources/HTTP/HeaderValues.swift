import SocialSyncSupport

/// One link of a `Link` header (RFC 8288).
package struct Link: Equatable, Sendable {
    package let target: String
    package let relations: [String]

    package static func all(in header: String) -> [Link] {
        var cursor = HeaderCursor(header)
        var links: [Link] = []
        while cursor.skip(past: "<") {
            let target = cursor.take { $0 != ">" }
            guard cursor.take(">") else { break }
            var relations: String?
            while cursor.take(";") {
                let name = cursor.token().lowercased()
                let value = cursor.take("=") ? cursor.value(endingAt: ",;") : ""
                if name == "rel" { relations = relations ?? value }
            }
            links.append(
                Link(target: target, relations: (relations ?? "").lowercased().split(separator: " ").map(String.init)))
        }
        return links
    }
}

/// One challenge of a `WWW-Authenticate` header (RFC 9110 section 11.6.1). Scheme and names are in lower case.
package struct Challenge: Equatable, Sendable {
    package let scheme: String
    package var parameters: [String: String] = [:]

    package static func all(in header: String) -> [Challenge] {
        var cursor = HeaderCursor(header)
        var challenges: [Challenge] = []
        while !cursor.isAtEnd {
            let word = cursor.token().lowercased()
            if word.isEmpty {
                cursor.skip(past: ",")
            } else if cursor.take("=") {
                let value = cursor.value(endingAt: ",")
                if let last = challenges.indices.last { challenges[last].parameters[word] = value }
            } else {
                challenges.append(Challenge(scheme: word))
                cursor.skipToken68()
            }
        }
        return challenges
    }
}

private struct HeaderCursor {
    private var rest: ArraySlice<UInt8>

    init(_ text: String) { rest = text.bytes[...] }

    var isAtEnd: Bool { rest.isEmpty }

    @discardableResult
    mutating func skip(past symbol: Unicode.Scalar) -> Bool {
        rest = rest.drop { $0 != symbol }
        return rest.popFirst() != nil
    }

    mutating func take(_ symbol: Unicode.Scalar) -> Bool {
        rest = rest.drop(while: \.isSpace)
        guard let byte = rest.first, byte == symbol else { return false }
        rest.removeFirst()
        return true
    }

    mutating func take(while isWanted: (UInt8) -> Bool) -> String {
        rest = rest.drop(while: \.isSpace)
        let run = rest.prefix(while: isWanted)
        rest.removeFirst(run.count)
        return String(utf8: run)
    }

    mutating func token() -> String { take(while: \.isTokenCharacter) }

    /// Passes the opaque blob that a scheme may have in place of parameters.
    mutating func skipToken68() {
        var ahead = self
        _ = ahead.take { $0.isLetter || $0.isDigit || "-._~+/".utf8.contains($0) }
        _ = ahead.take { $0 == "=" }
        if ahead.take(",") || ahead.isAtEnd { self = ahead }
    }

    mutating func value(endingAt delimiters: String) -> String {
        guard take("\"") else { return take { !delimiters.utf8.contains($0) }.trimmed }
        var value: [UInt8] = []
        while let byte = rest.popFirst(), byte != "\"" { value.append(byte == "\\" ? rest.popFirst() ?? byte : byte) }
        return String(utf8: value)
    }
}
