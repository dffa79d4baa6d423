/// A moment, to the millisecond.
package struct Instant: Hashable, Comparable, Sendable, CustomStringConvertible {
    /// Milliseconds since 1970-01-01T00:00:00Z.
    package let milliseconds: Int

    /// Years 1 to 9999, so that the text form always sorts and arithmetic never overflows.
    private static let range = -62_135_596_800_000...253_402_300_799_999

    package static let distantPast = Instant(milliseconds: range.lowerBound)
    package static let distantFuture = Instant(milliseconds: range.upperBound)

    package init(milliseconds: Int) {
        self.milliseconds = min(max(milliseconds, Self.range.lowerBound), Self.range.upperBound)
    }

    /// Nil for a number that is no date in the years 1 to 9999.
    package init?(epochSeconds: Double) {
        guard let milliseconds = Int(exactly: (epochSeconds * 1000).rounded()), Self.range.contains(milliseconds)
        else { return nil }
        self.milliseconds = milliseconds
    }

    package var epochSeconds: Int { milliseconds.flooredQuotient(1000) }

    /// Such as `2026-01-02T09:30:00Z`.
    package var description: String { text(length: 20) }

    /// Such as `2026-01-02`, in UTC.
    package var day: String { text(length: 10) }

    /// Such as `Fri, 02 Jan 2026 09:30:00 GMT`.
    package var httpDate: String {
        let days = epochSeconds.flooredQuotient(86400)
        let date = CivilDate(daysSinceEpoch: days)
        let weekday = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"][(days % 7 + 7) % 7]
        let (month, time) = (CivilDate.monthNames[date.month - 1], description.dropFirst(11).dropLast())
        return "\(weekday), \(day.suffix(2)) \(month) \(day.prefix(4)) \(time) GMT"
    }

    private func text(length: Int) -> String {
        let days = epochSeconds.flooredQuotient(86400)
        let (date, second) = (CivilDate(daysSinceEpoch: days), epochSeconds - days * 86400)
        var bytes = Array("0000-00-00T00:00:00Z".utf8)
        func put(_ pair: Int, at index: Int) {
            bytes[index] += UInt8(pair / 10)
            bytes[index + 1] += UInt8(pair % 10)
        }
        put(date.year / 100, at: 0)
        put(date.year % 100, at: 2)
        put(date.month, at: 5)
        put(date.day, at: 8)
        put(second / 3600, at: 11)
        put(second / 60 % 60, at: 14)
        put(second % 60, at: 17)
        return String(utf8: bytes[..<length])
    }

    package static func < (a: Instant, b: Instant) -> Bool { a.milliseconds < b.milliseconds }
    package static func + (a: Instant, b: Duration) -> Instant {
        Instant(milliseconds: a.milliseconds + b.milliseconds)
    }
    package static func - (a: Instant, b: Duration) -> Instant {
        Instant(milliseconds: a.milliseconds - b.milliseconds)
    }
    package static func - (a: Instant, b: Instant) -> Duration { .milliseconds(a.milliseconds - b.milliseconds) }
}

/// A day of the proleptic Gregorian calendar. The arithmetic counts years from March, which puts the leap day last.
struct CivilDate: Equatable {
    static let monthNames = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
    private static let daysBeforeEpoch = 719_468

    var year, month, day: Int

    var daysSinceEpoch: Int {
        let (shiftedYear, shiftedMonth) = month > 2 ? (year, month - 3) : (year - 1, month + 9)
        return Self.days(beforeYear: shiftedYear) + (153 * shiftedMonth + 2) / 5 + day - 1 - Self.daysBeforeEpoch
    }

    private static func days(beforeYear year: Int) -> Int { year * 365 + year / 4 - year / 100 + year / 400 }
}

extension CivilDate {
    init(daysSinceEpoch: Int) {
        let days = daysSinceEpoch + Self.daysBeforeEpoch
        var shiftedYear = days * 400 / 146_097 + 1
        while Self.days(beforeYear: shiftedYear) > days { shiftedYear -= 1 }
        let dayOfYear = days - Self.days(beforeYear: shiftedYear)
        let shiftedMonth = (5 * dayOfYear + 2) / 153
        self.init(
            year: shiftedMonth < 10 ? shiftedYear : shiftedYear + 1, month: (shiftedMonth + 2) % 12 + 1,
            day: dayOfYear - (153 * shiftedMonth + 2) / 5 + 1)
    }
}

extension Int {
    fileprivate func flooredQuotient(_ divisor: Int) -> Int { (self < 0 ? self - divisor + 1 : self) / divisor }
}
