/// Putting causes and next steps together into messages.
extension String {
    /// This as a sentence, then another if there is one.
    package func followed(by next: String?) -> String {
        guard let next else { return self }
        let hasFullStop = last.map(".!?".contains) == true
        return self + (hasFullStop ? " " : ". ") + next
    }

    package var capitalizingFirst: String { prefix(1).uppercased() + dropFirst() }

    /// With a full stop, and a capital unless it starts with a name such as a host's.
    package var asSentence: String {
        let startsWithWord = prefix { $0 != " " && $0 != ":" }.allSatisfy(\.isLetter)
        return (startsWithWord ? capitalizingFirst : self).followed(by: "").trimmed
    }
}

extension Duration {
    /// To the nearest of the unit that `brief` shows, so that a moment short of a day reads `1d` and not `23h`.
    package var rounded: Duration {
        let unit = [Duration.days(1), .hours(1), .minutes(1)].first { self >= $0 * 0.98 } ?? .seconds(1)
        return unit * Int((self / unit).rounded())
    }
}
