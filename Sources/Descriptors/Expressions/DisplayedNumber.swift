import SocialSyncJSON
import SocialSyncSupport

extension Double {
    /// Words that change the value of the number before them.
    private static let multipliers = Set(
        "k m b mn bn mil mio mrd thousand million billion 千 万 萬 億 亿".split(separator: " ").map(String.init))

    /// Reads one number among a currency's sign or other words, such as `€1,102.00` or `1 102,50 kr`. Nil for a text
    /// with several, such as `3 of 12`, and for one that is abbreviated, such as `1.2K`.
    init?(displayed text: String) {
        let isDigit = { (character: Character) in character.isASCII && character.isNumber }
        guard let first = text.firstIndex(where: isDigit), let last = text.lastIndex(where: isDigit) else { return nil }
        let before = text[..<first]
        let unit = text[last...].dropFirst().drop(while: \.isWhitespace).prefix(while: \.isLetter)
        guard !Self.multipliers.contains(unit.lowercased()) else { return nil }
        // The dot in `$.50` is a decimal one, and that in `Rs.50` is not.
        let lacksZero = before.last == "." && before.dropLast().last?.isLetter != true
        let figure = (lacksZero ? "0." : "") + text[first...last]
        let groups = figure.split(omittingEmptySubsequences: false) { !isDigit($0) }
        guard let plain = Self.plainNumber(groups: groups, separators: figure.filter { !isDigit($0) }) else {
            return nil
        }
        let isNegative = before.contains("-") || before.contains("\u{2212}")
        self.init(decimal: (isNegative ? "-" : "") + plain)
    }

    /// A last separator that could part thousands is taken to, so `€1,102` is 1102 and `$0.125` a fraction.
    private static func plainNumber(groups: [Substring], separators: String) -> String? {
        if isWholeNumber(groups, separators: separators[...]) { return groups.joined() }
        guard let point = separators.last, ".,".contains(point), !separators.dropLast().contains(point),
            let fraction = groups.last, isWholeNumber(groups.dropLast(), separators: separators.dropLast())
        else { return nil }
        return groups.dropLast().joined() + "." + fraction
    }

    /// Inner groups may have two digits, as in India's `1,23,456`.
    private static func isWholeNumber(_ groups: [Substring], separators: Substring) -> Bool {
        guard let separator = separators.first else { return true }
        guard ".,'’".contains(separator) || separator.isWhitespace, separators.allSatisfy({ $0 == separator }) else {
            return false
        }
        return groups[0].count <= 3 && groups[0].first != "0" && groups.last?.count == 3
            && groups.dropFirst().allSatisfy { (2...3).contains($0.count) }
    }
}
