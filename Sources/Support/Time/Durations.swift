extension Duration {
    private static let units: [(names: [String], milliseconds: Int)] = [
        (["y", "yr", "year", "years"], 365 * 86_400_000),
        (["w", "wk", "week", "weeks"], 7 * 86_400_000),
        (["d", "day", "days"], 86_400_000),
        (["h", "hr", "hrs", "hour", "hours"], 3_600_000),
        (["m", "min", "mins", "minute", "minutes"], 60_000),
        (["s", "sec", "secs", "second", "seconds"], 1000),
        (["ms", "msec", "millisecond", "milliseconds"], 1),
    ]

    /// Reads `250ms`, `15m`, `1.5h` or `1h30m`, in any letter case and with units spelled out. At most 200 years.
    package init?(parsing text: String) {
        var rest = text.trimmed.lowercased()[...]
        var total = 0.0
        repeat {
            let digits = rest.prefix { $0.isASCII && ($0.isNumber || $0 == ".") }
            rest = rest.dropFirst(digits.count).drop(while: \.isWhitespace)
            let name = String(rest.prefix(while: \.isLetter))
            rest = rest.dropFirst(name.count).drop(while: \.isWhitespace)
            guard let amount = Double(digits), let unit = Self.units.first(where: { $0.names.contains(name) })
            else { return nil }
            total += amount * Double(unit.milliseconds)
        } while !rest.isEmpty
        guard total <= Double(200 * Self.units[0].milliseconds) else { return nil }
        self = .milliseconds(Int(total.rounded()))
    }

    package static func minutes(_ count: Int) -> Duration { .seconds(count * 60) }
    package static func hours(_ count: Int) -> Duration { .seconds(count * 3600) }
    package static func days(_ count: Int) -> Duration { .seconds(count * 86400) }

    /// Saturates at half of what an `Int` holds, so that adding it to a time cannot overflow.
    package var milliseconds: Int {
        let longest = Duration.milliseconds(Int.max / 2)
        let (seconds, attoseconds) = min(max(self, .zero - longest), longest).components
        return Int(seconds * 1000 + attoseconds / 1_000_000_000_000_000)
    }

    /// The largest whole unit, for people: `45s`, `3h`.
    package var brief: String {
        let unit = Self.units.dropFirst(2).first { $0.milliseconds <= abs(milliseconds) } ?? (["s"], 1000)
        return "\(milliseconds / unit.milliseconds)\(unit.names[0])"
    }
}
