#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// The Gregorian calendar in UTC, also for the years before it was introduced, as ISO 8601 and SQLite have it.
///
/// Foundation's calendar turns Julian before 1582. The Gregorian one repeats every 400 years, so an early date is
/// worked out 2,000 years later and moved back.
enum Gregorian {
    static let monthNames = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
    static let shift = (years: 2000, seconds: 5 * 146_097 * 86400)

    /// 1583-01-01T00:00:00Z.
    private static let firstWholeYear = -12_212_553_600
    private static let style = Date.ISO8601FormatStyle()
    private static let calendar = {
        var calendar = Calendar(identifier: .gregorian)
        calendar.timeZone = .gmt
        return calendar
    }()

    static func iso8601(epochSeconds: Int) -> String {
        guard epochSeconds < firstWholeYear else {
            return style.format(Date(timeIntervalSince1970: Double(epochSeconds)))
        }
        let later = iso8601(epochSeconds: epochSeconds + shift.seconds)
        let year = (Int(later.prefix(4)) ?? 0) - shift.years
        return String("000\(year)".suffix(4) + later.dropFirst(4))
    }

    /// When the day starts. Nil if there is no such day.
    static func epochSeconds(year: Int, month: Int, day: Int) -> Int? {
        guard year > 0, (1...12).contains(month), day > 0 else { return nil }
        guard year > 1582 else {
            return epochSeconds(year: year + shift.years, month: month, day: day).map { $0 - shift.seconds }
        }
        guard let start = calendar.date(from: DateComponents(year: year, month: month, day: day)) else { return nil }
        // Foundation takes 30 February for a day in March.
        guard day <= 28 || calendar.component(.day, from: start) == day else { return nil }
        return Int(start.timeIntervalSince1970)
    }
}
