import SocialSyncSupport

extension Int {
    /// Such as `12,345`.
    var grouped: String {
        let digits = String(magnitude)
        let parts = digits.enumerated().map { $0 > 0 && (digits.count - $0).isMultiple(of: 3) ? ",\($1)" : "\($1)" }
        return (self < 0 ? "−" : "") + parts.joined()
    }
}

extension Double {
    /// To the nearest whole number.
    var grouped: String { Int(exactly: rounded())?.grouped ?? description }
}

extension String {
    /// Of a stored time or date, such as `5 Mar 2026`.
    var dayInWords: String {
        guard let date = Instant(parsing: self)?.httpDate.split(separator: " ") else { return self }
        return "\(date[1].drop { $0 == "0" }) \(date[2]) \(date[3])"
    }

    /// Of a month written as `2026-03`: `Mar 2026`.
    var monthInWords: String { (self + "-01").dayInWords.cut(at: " ").after ?? self }
}
