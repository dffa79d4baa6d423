import SocialSyncSupport

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// Text as editors and shells save it: in UTF-8, or in the encoding that its byte order mark declares.
///
/// `String(contentsOfFile:usedEncoding:)` reads the same, but from no pipe or command, and does not tell which mark to
/// write back.
package enum SavedText {
    private static let marks: [(bytes: [UInt8], encoding: String.Encoding)] = [
        ([0xEF, 0xBB, 0xBF], .utf8), ([0xFF, 0xFE], .utf16LittleEndian), ([0xFE, 0xFF], .utf16BigEndian),
    ]

    /// Without the mark. Bytes that are no text stay as they are, for the reader to point at.
    package static func utf8(from saved: [UInt8]) -> [UInt8] {
        let mark = mark(of: saved)
        let rest = saved.dropFirst(mark.bytes.count)
        return String(bytes: rest, encoding: mark.encoding)?.bytes ?? Array(rest)
    }

    /// UTF-8 `text` in the encoding of `original`, with its mark.
    package static func encoding(_ text: [UInt8], like original: [UInt8]) -> [UInt8] {
        let mark = mark(of: original)
        return mark.bytes + (String(utf8: text).data(using: mark.encoding) ?? Data(text))
    }

    private static func mark(of saved: [UInt8]) -> (bytes: [UInt8], encoding: String.Encoding) {
        marks.first { saved.starts(with: $0.bytes) } ?? ([], .utf8)
    }
}
