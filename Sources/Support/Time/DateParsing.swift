extension Instant {
    /// Reads ISO 8601 (a bare date too), an HTTP date, or the `Fri May 01 09:30:00 +0000 2020` form.
    ///
    /// A time with no zone is taken as UTC.
    package init?(parsing text: String) {
        var cursor = DateCursor(bytes: Array(text.utf8))
        guard let instant = text.utf8.first?.isDigit == true ? cursor.iso8601() : cursor.worded(), cursor.isAtEnd
        else { return nil }
        self = instant
    }
}

private struct DateCursor {
    let bytes: [UInt8]
    var index = 0

    var isAtEnd: Bool { index == bytes.count }

    mutating func iso8601() -> Instant? {
        guard let year = number(4), take("-"), let month = number(2), take("-"), let day = number(2) else { return nil }
        let date = CivilDate(year: year, month: month, day: day)
        if isAtEnd { return instant(date, milliseconds: 0) }
        guard take("T") || take("t") || take(" "), let time = time() else { return nil }
        _ = take(" ")
        return (isAtEnd ? 0 : zone()).flatMap { instant(date, milliseconds: time - $0) }
    }

    mutating func worded() -> Instant? {
        guard !word().isEmpty else { return nil }
        if take(",") {
            guard take(" "), let day = number(2) ?? number(1), take(" "), let month = month(), take(" "),
                let year = number(4), take(" "), let time = time(), take(" "), let zone = zone()
            else { return nil }
            return instant(CivilDate(year: year, month: month, day: day), milliseconds: time - zone)
        }
        guard take(" "), let month = month(), take(" "), let day = number(2), take(" "), let time = time(),
            take(" "), let zone = zone(), take(" "), let year = number(4)
        else { return nil }
        return instant(CivilDate(year: year, month: month, day: day), milliseconds: time - zone)
    }

    private func instant(_ date: CivilDate, milliseconds: Int) -> Instant? {
        guard date.year > 0, (1...12).contains(date.month), date.day > 0,
            CivilDate(daysSinceEpoch: date.daysSinceEpoch) == date
        else { return nil }
        return Instant(milliseconds: date.daysSinceEpoch * 86_400_000 + milliseconds)
    }

    private mutating func time() -> Int? {
        guard let hour = number(2), take(":"), let minute = number(2), let second = take(":") ? number(2) : 0,
            hour < 24, minute < 60, second <= 60
        else { return nil }
        var milliseconds = ((hour * 60 + minute) * 60 + second) * 1000
        if take(".") || take(",") {
            var scale = 100
            while let digit = number(1) {
                milliseconds += digit * scale
                scale /= 10
            }
            if scale == 100 { return nil }
        }
        return milliseconds
    }

    private mutating func zone() -> Int? {
        guard let sign = take("+") ? 1 : take("-") ? -1 : nil else {
            return ["Z", "z", "GMT", "UTC"].contains(word()) ? 0 : nil
        }
        guard let hours = number(2), let minutes = take(":") ? number(2) : number(2) ?? 0, hours < 24, minutes < 60
        else { return nil }
        return sign * (hours * 60 + minutes) * 60_000
    }

    private mutating func month() -> Int? { CivilDate.monthNames.firstIndex(of: word()).map { $0 + 1 } }

    private mutating func word() -> String {
        let letters = bytes[index...].prefix(while: \.isLetter)
        index = letters.endIndex
        return String(utf8: letters)
    }

    private mutating func number(_ digits: Int) -> Int? {
        guard index + digits <= bytes.count else { return nil }
        var value = 0
        for position in index..<index + digits {
            guard bytes[position].isDigit else { return nil }
            value = value * 10 + Int(bytes[position] - 48)
        }
        index += digits
        return value
    }

    private mutating func take(_ character: Unicode.Scalar) -> Bool {
        guard !isAtEnd, bytes[index] == character else { return false }
        index += 1
        return true
    }
}
