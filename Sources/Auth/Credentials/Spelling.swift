import SocialSyncSupport

/// Text in which any character may be spelled with JSON's escapes, with percent-encoding, or with one inside the other.
/// So `=` may be `\u003d`, `%3D` or `%253d`. A space and a plus count as the same, as in a form.
struct Spelling {
    /// What one run of bytes stands for.
    private enum Symbol {
        case byte(UInt8)
        /// A `\u` escape beyond ASCII, which may be half of a surrogate pair.
        case codeUnit(UInt16)
    }

    /// More layers of escapes than anybody uses. The bound keeps a long row of backslashes cheap.
    private static let deepest = 8

    private let bytes: [UInt8]

    init(_ bytes: [UInt8]) { self.bytes = bytes }

    /// The secret as `ranges(of:)` looks for it. It is unescaped like the text, since it may itself hold a `%41`.
    static func plain(_ secret: String) -> [UInt8] {
        let spelling = Spelling(secret.bytes)
        var plain: [UInt8] = []
        var index = 0
        while index < spelling.bytes.count {
            switch spelling.symbol(at: &index) {
            case .byte(let byte): plain.append(byte)
            case .codeUnit(let unit): plain += spelling.scalar(startingWith: unit, at: &index).utf8
            }
        }
        // In a text these would join with whatever follows the secret.
        while let last = plain.last, last == "\\" || last == "%" { plain.removeLast() }
        return plain
    }

    /// Where the secrets are spelled out. Of two that start at one place, the first in the list counts.
    func ranges(of secrets: [[UInt8]]) -> [Range<Int>] {
        let sieve = Sieve(secrets)
        var ranges: [Range<Int>] = []
        var index = 0
        while let start = sieve.nextCandidate(in: bytes, from: index) {
            index = start + 1
            var afterFirst = start
            if case .byte(let byte) = symbol(at: &afterFirst), !sieve.mayComeFirst(byte) { continue }
            for secret in secrets {
                guard let end = end(of: secret, at: start) else { continue }
                ranges.append(start..<end)
                index = end
                break
            }
        }
        return ranges
    }

    private func end(of secret: [UInt8], at start: Int) -> Int? {
        var index = start
        var matched = 0
        while matched < secret.count {
            guard index < bytes.count else { return nil }
            switch symbol(at: &index) {
            case .byte(let byte):
                guard byte == secret[matched] else { return nil }
                matched += 1
            case .codeUnit(let unit):
                guard secret[matched] >= 0x80 else { return nil }
                let encoded = scalar(startingWith: unit, at: &index).utf8
                guard secret[matched...].starts(with: encoded) else { return nil }
                matched += encoded.count
            }
        }
        return index
    }

    /// Reads one symbol and moves past it. An escape that gives a `%` or a backslash may start another.
    private func symbol(at index: inout Int) -> Symbol {
        var byte = bytes[index]
        index += 1
        for _ in 0..<Self.deepest {
            if byte == "%", let value = hex(digits: 2, at: index) {
                byte = UInt8(value)
                index += 2
            } else if byte != "\\" || index == bytes.count {
                break
            } else if bytes[index] == "u", let unit = hex(digits: 4, at: index + 1) {
                index += 5
                guard unit < 0x80 else { return .codeUnit(unit) }
                byte = UInt8(unit)
            } else {
                byte = Self.meaning(afterBackslash: bytes[index])
                index += 1
            }
        }
        return .byte(byte == " " ? UInt8(ascii: "+") : byte)
    }

    /// Takes the second half of a surrogate pair along.
    private func scalar(startingWith unit: UInt16, at index: inout Int) -> Unicode.Scalar {
        var units = [unit]
        if UTF16.isLeadSurrogate(unit), index < bytes.count, case .codeUnit(let trail) = symbol(at: &index) {
            units.append(trail)
        }
        return String(decoding: units, as: UTF16.self).unicodeScalars.first ?? "\u{FFFD}"
    }

    private static func meaning(afterBackslash byte: UInt8) -> UInt8 {
        switch byte {
        case "n": UInt8(ascii: "\n")
        case "r": UInt8(ascii: "\r")
        case "t": UInt8(ascii: "\t")
        default: byte
        }
    }

    private func hex(digits: Int, at start: Int) -> UInt16? {
        guard start + digits <= bytes.count else { return nil }
        var value: UInt16 = 0
        for index in start..<start + digits {
            guard let digit = bytes[index].hexValue else { return nil }
            value = value << 4 | UInt16(digit)
        }
        return value
    }
}

/// Rules out nearly every place in a text by its first two bytes, since every reply is searched for secrets.
///
/// Each secret has a bit, which is set for the bytes that can come first and second in a spelling of it.
private struct Sieve {
    private static let escapeBit: UInt8 = 0x80

    private var first = [UInt8](repeating: 0, count: 256)
    /// Any byte may follow the start of an escape.
    private var second = [UInt8](repeating: escapeBit, count: 256)

    init(_ secrets: [[UInt8]]) {
        for (number, secret) in secrets.enumerated() where secret.count > 1 {
            first[Int(secret[0])] |= 1 << (number % 7)
            second[Int(secret[1])] |= 1 << (number % 7)
        }
        for byte in "\\%".utf8 {
            first[Int(byte)] = Self.escapeBit
            second[Int(byte)] = .max
        }
        first[Int(UInt8(ascii: " "))] = first[Int(UInt8(ascii: "+"))]
        second[Int(UInt8(ascii: " "))] = second[Int(UInt8(ascii: "+"))]
    }

    func mayComeFirst(_ byte: UInt8) -> Bool { first[Int(byte)] != 0 }

    func nextCandidate(in bytes: [UInt8], from start: Int) -> Int? {
        var index = start
        while index + 1 < bytes.count {
            if first[Int(bytes[index])] & second[Int(bytes[index + 1])] != 0 { return index }
            index += 1
        }
        return nil
    }
}
