import SocialSyncSupport

enum CSV {
    /// Text as a field that a spreadsheet shows as text, and never runs as a formula.
    static func field(_ text: String) -> String {
        // Many readers stop at a NUL.
        var bytes = Array(text.utf8)
        if bytes.contains(0) { bytes = bytes.flatMap { $0 == 0 ? Array("\u{FFFD}".utf8) : [$0] } }
        if startsFormula(text) { bytes.insert(UInt8(ascii: "'"), at: 0) }
        // Some spreadsheets also split at semicolons and tabs. Quotes tell empty text from NULL.
        let needsQuotes = bytes.isEmpty || bytes.contains { $0 < 32 || $0 == "," || $0 == ";" || $0 == "\"" }
        guard needsQuotes else { return String(utf8: bytes) }
        var quoted = [UInt8(ascii: "\"")]
        for byte in bytes {
            if byte == "\"" { quoted.append(byte) }
            quoted.append(byte)
        }
        return String(utf8: quoted) + "\""
    }

    private static func startsFormula(_ text: String) -> Bool {
        let first = text.unicodeScalars.first { !$0.properties.isWhitespace && $0 != "\u{FEFF}" }
        return text.utf8.first.map { $0 == "\t" || $0 == "\r" } == true
            || first.map("=+-@＝＋－＠".unicodeScalars.contains) == true
    }
}
