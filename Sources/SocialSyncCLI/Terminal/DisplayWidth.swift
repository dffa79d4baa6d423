extension StringProtocol {
    /// How many cells a terminal gives this text, which must be `printable`.
    var displayWidth: Int { utf8.allSatisfy { $0 < 0x80 } ? utf8.count : reduce(0) { $0 + $1.displayWidth } }

    /// Ends in `…` if it had to be cut. A character is never split.
    func shortened(toWidth width: Int) -> String {
        // Combining marks take no cell, so the width alone would let any number of them through.
        let text = shortened(to: 2 * Swift.max(width, 1))
        guard text.displayWidth > width else { return text }
        var used = 0
        let kept = text.prefix { character in
            used += character.displayWidth
            return used < width
        }
        return width > 0 ? kept + "…" : ""
    }
}

extension Character {
    fileprivate var displayWidth: Int {
        guard let first = unicodeScalars.first?.properties else { return 0 }
        let isPicture = first.isEmojiPresentation || (first.isEmoji && unicodeScalars.contains("\u{FE0F}"))
        return isPicture ? 2 : unicodeScalars.reduce(0) { $0 + $1.displayWidth }
    }
}

extension Unicode.Scalar {
    fileprivate var displayWidth: Int {
        if [.nonspacingMark, .enclosingMark, .format].contains(properties.generalCategory) {
            return self == "\u{AD}" ? 1 : 0
        }
        switch value {
        // The vowels and final consonants of a Hangul syllable written in parts.
        case 0x1160...0x11FF, 0xD7B0...0xD7FF: return 0
        // East Asian Wide and Fullwidth, of Unicode's annex 11.
        case 0x1100...0x115F, 0x2329...0x232A, 0x2E80...0x303E, 0x3041...0xA4CF, 0xA960...0xA97F, 0xAC00...0xD7A3,
            0xF900...0xFAFF, 0xFE10...0xFE19, 0xFE30...0xFE6F, 0xFF01...0xFF60, 0xFFE0...0xFFE6, 0x16FE0...0x1B2FF,
            0x1F200...0x1F2FF, 0x20000...0x3FFFD:
            return 2
        default: return 1
        }
    }
}
