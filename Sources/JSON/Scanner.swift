import SocialSyncSupport

package struct JSONError: Error, CustomStringConvertible {
    package let reason: String
    package let offset: Int
    /// The text is past one of the stated limits, so fetching it again would not help.
    package var isOverLimit = false

    package var description: String { "\(reason) at byte \(offset)" }
}

/// One value or key. Tokens stand in document order, a container before its contents.
struct Token {
    var kind: JSONNode.Kind
    var hasEscapes = false
    var start: UInt32
    var end: UInt32
    /// The index of the first token after this one's contents.
    var next: UInt32
}

/// Checks JSON and notes where each value lies, without decoding any.
struct Scanner {
    static let depthLimit = 256
    /// Keeps the tokens of one reply within 64 MB.
    static let tokenLimit = 4_000_000

    private let bytes: UnsafeBufferPointer<UInt8>
    private let isRelaxed: Bool
    private var index = 0
    private var tokens: [Token] = []

    /// `text` is valid UTF-8. With `relaxed`, comments and trailing commas pass.
    static func scan(_ text: [UInt8], relaxed: Bool) throws(JSONError) -> [Token] {
        guard text.count < UInt32.max else { throw JSONError(reason: "too large", offset: 0, isOverLimit: true) }
        return try text.withUnsafeBufferPointer { bytes throws(JSONError) in
            var scanner = Scanner(bytes: bytes, isRelaxed: relaxed)
            scanner.tokens.reserveCapacity(min(text.count / 12, 1 << 16))
            if text.starts(with: [0xEF, 0xBB, 0xBF]) { scanner.index = 3 }
            try scanner.value(depth: 0)
            try scanner.skipSpace()
            guard scanner.index == bytes.count else { throw scanner.expected("the end of the text") }
            return scanner.tokens
        }
    }

    private init(bytes: UnsafeBufferPointer<UInt8>, isRelaxed: Bool) {
        self.bytes = bytes
        self.isRelaxed = isRelaxed
    }

    private var current: UInt8 { peek(0) }
    private func peek(_ distance: Int) -> UInt8 { index &+ distance < bytes.count ? bytes[index &+ distance] : 0 }

    private mutating func value(depth: Int) throws(JSONError) {
        try skipSpace()
        guard tokens.count < Self.tokenLimit else {
            throw JSONError(reason: "more than \(Self.tokenLimit) values", offset: index, isOverLimit: true)
        }
        switch current {
        case "\"": try string()
        case "{": try container(.object, closer: "}", depth: depth)
        case "[": try container(.array, closer: "]", depth: depth)
        case "t": try literal("true", .bool)
        case "f": try literal("false", .bool)
        case "n": try literal("null", .null)
        default: try number()
        }
    }

    private mutating func container(_ kind: JSONNode.Kind, closer: Unicode.Scalar, depth: Int) throws(JSONError) {
        guard depth < Self.depthLimit else {
            throw JSONError(reason: "nested more than \(Self.depthLimit) deep", offset: index, isOverLimit: true)
        }
        let slot = tokens.count
        add(kind, from: index)
        index += 1
        try skipSpace()
        while current != closer {
            if kind == .object {
                guard current == "\"" else { throw expected("a key in double quotes") }
                try string()
                try skipSpace()
                guard current == ":" else { throw expected("':'") }
                index += 1
            }
            try value(depth: depth + 1)
            try skipSpace()
            if current == closer { break }
            guard current == "," else { throw expected("',' or '\(closer)'") }
            index += 1
            try skipSpace()
            if current == closer, !isRelaxed { throw expected("a value") }
        }
        index += 1
        tokens[slot].end = UInt32(truncatingIfNeeded: index)
        tokens[slot].next = UInt32(truncatingIfNeeded: tokens.count)
    }

    private mutating func string() throws(JSONError) {
        let start = index
        var hasEscapes = false
        index += 1
        while true {
            skipPlainText()
            switch current {
            case "\"":
                index += 1
                return add(.string, from: start, hasEscapes: hasEscapes)
            case "\\":
                hasEscapes = true
                try escape()
            case 0x20...: index += 1
            default: throw expected("the closing quote of a string")
            }
        }
    }

    /// Moves, eight bytes at a time, to the next quote, backslash or control character.
    private mutating func skipPlainText() {
        let ones: UInt64 = 0x0101_0101_0101_0101
        let raw = UnsafeRawBufferPointer(bytes)
        var position = index
        while position &+ 8 <= raw.count {
            let word = UInt64(littleEndian: raw.loadUnaligned(fromByteOffset: position, as: UInt64.self))
            let quotes = (word ^ (ones &* 0x22)) &- ones
            let backslashes = (word ^ (ones &* 0x5C)) &- ones
            let special = (quotes | backslashes | (word &- ones &* 0x20)) & ~word & (ones &* 0x80)
            position &+= special.trailingZeroBitCount / 8
            if special != 0 { break }
        }
        index = position
    }

    private mutating func escape() throws(JSONError) {
        switch peek(1) {
        case "\"", "\\", "/", "b", "f", "n", "r", "t": index += 2
        case "u" where (2...5).allSatisfy({ peek($0).hexValue != nil }): index += 6
        default: throw JSONError(reason: "a backslash that starts no escape (write \\\\ for one)", offset: index)
        }
    }

    private mutating func number() throws(JSONError) {
        let start = index
        if current == "-" { index += 1 }
        if current == "0" { index += 1 } else { try digits(or: "a value") }
        if current == "." {
            index += 1
            try digits(or: "a digit")
        }
        if current == "e" || current == "E" {
            index += peek(1) == "+" || peek(1) == "-" ? 2 : 1
            try digits(or: "a digit")
        }
        add(.number, from: start)
    }

    private mutating func digits(or wanted: String) throws(JSONError) {
        guard current.isDigit else { throw expected(wanted) }
        while current.isDigit { index += 1 }
    }

    private mutating func literal(_ word: StaticString, _ kind: JSONNode.Kind) throws(JSONError) {
        for offset in 0..<word.utf8CodeUnitCount where peek(offset) != word.utf8Start[offset] {
            throw expected("a value")
        }
        index += word.utf8CodeUnitCount
        add(kind, from: index - word.utf8CodeUnitCount)
    }

    private mutating func add(_ kind: JSONNode.Kind, from start: Int, hasEscapes: Bool = false) {
        tokens.append(
            Token(
                kind: kind, hasEscapes: hasEscapes, start: UInt32(truncatingIfNeeded: start),
                end: UInt32(truncatingIfNeeded: index), next: UInt32(truncatingIfNeeded: tokens.count &+ 1)))
    }

    @inline(__always)
    private mutating func skipSpace() throws(JSONError) {
        while current.isSpace { index &+= 1 }
        if isRelaxed { try skipComments() }
    }

    /// Also passes the no-break spaces that come with text copied from a web page.
    private mutating func skipComments() throws(JSONError) {
        while true {
            if current.isSpace {
                index += 1
            } else if current == 0xC2, peek(1) == 0xA0 {
                index += 2
            } else if current == "/", peek(1) == "/" {
                while index < bytes.count, current != "\n", current != "\r" { index += 1 }
            } else if current == "/", peek(1) == "*" {
                let start = index
                index += 2
                while current != "*" || peek(1) != "/" {
                    guard index < bytes.count else { throw JSONError(reason: "a comment never ends", offset: start) }
                    index += 1
                }
                index += 2
            } else {
                return
            }
        }
    }

    private func expected(_ wanted: String) -> JSONError {
        let found = String(utf8: bytes.dropFirst(index).prefix(4)).unicodeScalars.first
        let name =
            switch found {
            case nil: "the end of the text"
            case "\n", "\r": "the end of the line"
            case let scalar?: "'\(String(scalar).printable)'"
            }
        return JSONError(reason: "expected \(wanted) but found \(name)", offset: index)
    }
}

extension JSONDocument {
    /// The index of the first value under `key` in the object at `index`. This is the hot loop of mapping a page.
    func member(_ key: [UInt8], of index: Int) -> Int? {
        tokens.withUnsafeBufferPointer { tokens in
            bytes.withUnsafeBufferPointer { bytes in
                guard tokens[index].kind == .object else { return nil }
                var position = index &+ 1
                while position < tokens[index].next {
                    let token = tokens[position]
                    let start = Int(token.start) &+ 1
                    let end = Int(token.end) &- 1
                    if token.hasEscapes {
                        if unescaped(self.bytes[start..<end]) == key { return position &+ 1 }
                    } else if end &- start == key.count, key.indices.allSatisfy({ bytes[start &+ $0] == key[$0] }) {
                        return position &+ 1
                    }
                    position = Int(tokens[position &+ 1].next)
                }
                return nil
            }
        }
    }
}
