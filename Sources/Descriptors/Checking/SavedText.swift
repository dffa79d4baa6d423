import SocialSyncSupport

/// Text as editors and shells save it.
package enum SavedText {
    private static let utf8Mark: [UInt8] = [0xEF, 0xBB, 0xBF]

    /// Drops a byte order mark, and converts UTF-16 with or without one.
    package static func utf8(from bytes: [UInt8]) -> [UInt8] {
        if bytes.starts(with: utf8Mark) { return Array(bytes.dropFirst(3)) }
        guard let form = utf16Form(of: bytes) else { return bytes }
        let units = stride(from: 0, to: bytes.count - 1, by: 2).map { index in
            let unit = UInt16(bytes[index]) << 8 | UInt16(bytes[index + 1])
            return form.isLittleEndian ? unit.byteSwapped : unit
        }
        return String(decoding: units.drop { $0 == 0xFEFF }, as: UTF16.self).bytes
    }

    /// UTF-8 `text` in the encoding of `original`, with a byte order mark if that has one.
    package static func encoding(_ text: [UInt8], like original: [UInt8]) -> [UInt8] {
        guard let form = utf16Form(of: original) else {
            return original.starts(with: utf8Mark) ? utf8Mark + text : text
        }
        return ((form.hasMark ? [0xFEFF] : []) + String(utf8: text).utf16).flatMap { (unit: UInt16) in
            let pair = [UInt8(unit >> 8), UInt8(unit & 0xFF)]
            return form.isLittleEndian ? pair.reversed() : pair
        }
    }

    static func firstInvalidByte(in bytes: [UInt8]) -> Int? {
        guard String(validating: bytes, as: UTF8.self) == nil else { return nil }
        return zip(bytes, String(utf8: bytes).utf8).prefix { $0 == $1 }.count
    }

    private static func utf16Form(of bytes: [UInt8]) -> (isLittleEndian: Bool, hasMark: Bool)? {
        guard bytes.count >= 2 else { return nil }
        switch (bytes[0], bytes[1]) {
        case (0xFF, 0xFE): return (true, true)
        case (0xFE, 0xFF): return (false, true)
        case (0, _): return (false, false)
        case (_, 0): return (true, false)
        default: return nil
        }
    }
}
