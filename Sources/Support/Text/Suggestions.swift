extension Collection<String> {
    /// The member that `word` is most likely a slip for, if any is close.
    package func nearest(to word: String) -> String? {
        let typed = word.lowercased().bytes
        guard let best = map({ ($0, editDistance(typed, $0.lowercased().bytes)) }).min(by: { $0.1 < $1.1 })
        else { return nil }
        if best.1 <= Swift.max(1, (typed.count + 1) / 3) { return best.0 }
        return first { typed.count > 2 && $0.count > 2 && ($0.hasPrefix(word) || word.hasPrefix($0)) }
    }

    /// A sentence that offers the nearest member, or else lists them all.
    package func suggestion(for word: String) -> String {
        if let nearest = nearest(to: word) { return "Did you mean '\(nearest)'?" }
        return isEmpty ? "There are none." : "Choose from: \(joined(separator: ", "))."
    }

    /// The member that equals `word`, in any letter case. An exact match wins.
    package func spelling(of word: String) -> String? {
        contains(word) ? word : first { $0.lowercased() == word.trimmed.lowercased() }
    }
}

/// Swapping two neighbours counts as one edit.
private func editDistance(_ a: [UInt8], _ b: [UInt8]) -> Int {
    var older = [Int]()
    var previous = Array(0...b.count)
    for i in a.indices {
        var row = [i + 1]
        for j in b.indices {
            var cost = min(previous[j + 1] + 1, row[j] + 1, previous[j] + (a[i] == b[j] ? 0 : 1))
            if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { cost = min(cost, older[j - 1] + 1) }
            row.append(cost)
        }
        older = previous
        previous = row
    }
    return previous[b.count]
}
