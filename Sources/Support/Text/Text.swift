extension String {
    /// Invalid bytes become U+FFFD.
    @inlinable package init(utf8 bytes: some Collection<UInt8>) { self.init(decoding: bytes, as: UTF8.self) }
}

extension StringProtocol {
    @inlinable package var bytes: [UInt8] { Array(utf8) }

    @inlinable package var trimmed: String {
        var rest = String(self)[...].drop(while: \.isWhitespace)
        while rest.last?.isWhitespace == true { rest.removeLast() }
        return String(rest)
    }

    @inlinable package var nonEmpty: String? { isEmpty ? nil : String(self) }

    /// The parts before and after the first `separator`, which must be ASCII.
    @inlinable package func cut(at separator: Unicode.Scalar) -> (before: String, after: String?) {
        guard let index = utf8.firstIndex(where: { $0 == separator }) else { return (String(self), nil) }
        return (String(utf8: utf8[..<index]), String(utf8: utf8[utf8.index(after: index)...]))
    }

    /// One line that a terminal shows as text: control and direction-changing characters become spaces.
    package var printable: String {
        let scalars = unicodeScalars.map { scalar -> Unicode.Scalar in
            switch scalar.value {
            case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069: " "
            default: scalar
            }
        }
        return String(String.UnicodeScalarView(scalars))
    }

    /// Goes by scalars, so that a combining mark cannot hide the one before it.
    package func replacing(scalars replacements: [Unicode.Scalar: String]) -> String {
        unicodeScalars.map { replacements[$0] ?? String($0) }.joined()
    }

    /// For use between double quotes, where a backslash escapes.
    package var backslashed: String { replacing(scalars: ["\\": "\\\\", "\"": "\\\""]) }

    /// At most `length` characters, the last an ellipsis if any were cut. One character may carry any number of
    /// combining marks, so the text is also held to ten scalars for each, which is enough for the longest emoji.
    package func shortened(to length: Int) -> String {
        let start = String(String.UnicodeScalarView(unicodeScalars.prefix(length * 10)))
        let fits = start.utf8.count == utf8.count && start.count <= length
        return fits ? start : start.prefix(length - 1) + "…"
    }
}

extension UInt8 {
    @inlinable package var isDigit: Bool { self &- 48 < 10 }
    @inlinable package var isLetter: Bool { (self | 32) &- 97 < 26 }
    @inlinable package var isSpace: Bool { self == 32 || self == 10 || self == 13 || self == 9 }
    @inlinable package var hexValue: UInt8? {
        if isDigit { return self - 48 }
        let letter = (self | 32) &- 97
        return letter < 6 ? letter + 10 : nil
    }

    @inlinable package static func == (byte: UInt8, scalar: Unicode.Scalar) -> Bool { UInt32(byte) == scalar.value }
    @inlinable package static func != (byte: UInt8, scalar: Unicode.Scalar) -> Bool { UInt32(byte) != scalar.value }
    @inlinable package static func ~= (scalar: Unicode.Scalar, byte: UInt8) -> Bool { byte == scalar }
}

extension Int {
    /// Such as `1 request` or `3 requests`.
    package func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}
