import SocialSyncJSON
import SocialSyncSupport

/// One conversion in a value's `as`.
package enum Step: Sendable {
    package enum Plain: String, CaseIterable, Sendable {
        case htmlText = "html_text"
        case unescape, epoch
        case epochMilliseconds = "epoch_ms"
        case time, number, lower, trim, first, last, earliest
    }

    case plain(Plain)
    case join(String)
    case split(String)
    /// What follows the first occurrence.
    case after(String)
    case map([String: Value])
    /// For each member of `in` (or just once), replaces the text of `find` with that of `with`.
    case replace(in: Value?, find: Value, with: Value)
    case links(TextLinks)

    func apply(to datum: Datum, in scope: Scope) -> Datum? {
        switch self {
        case .plain(.first): datum.members.first
        case .plain(.last): datum.members.last
        case .plain(.earliest): datum.members.compactMap(\.instant).min().map(Datum.time)
        case .links(let links): Datum(datum.text.map { links.expanded(in: $0, scope: scope) })
        case .plain(let step): datum.mapMembers { member in member.text.flatMap { Self.convert($0, by: step) } }
        case .join(let separator): Datum(datum.members.compactMap(\.text).joined(separator: separator))
        case .split(let separator):
            Datum(datum.members.compactMap(\.text).flatMap { $0.split(separator: separator) }.map { .text(String($0)) })
        case .after(let separator):
            datum.mapMembers { member in
                guard let text = member.text?.bytes, let found = text.firstRange(of: separator.bytes) else {
                    return nil
                }
                return Datum(String(utf8: text[found.upperBound...]))
            }
        case .map(let table): datum.mapMembers { $0.text.flatMap { table[$0] }?.datum(in: scope) }
        case .replace(let list, let find, let replacement):
            datum.mapMembers { member in
                let scopes = list.map { ($0.datum(in: scope)?.members ?? []).map { scope.at($0.asNode) } } ?? [scope]
                let pairs = scopes.compactMap { scope -> (String, String)? in
                    guard let old = find.text(in: scope) else { return nil }
                    // Only a replacement that is written as "" deletes. One that is merely absent changes nothing.
                    return replacement.isEmptyText ? (old, "") : replacement.text(in: scope).map { (old, $0) }
                }
                return Datum(member.text.map { Self.replacing(pairs, in: $0) })
            }
        }
    }

    private static func convert(_ text: String, by step: Plain) -> Datum? {
        switch step {
        case .htmlText: Datum(htmlToText(text))
        case .unescape: Datum(decodingEntities(text))
        case .epoch: Double(decimal: text).flatMap(Instant.init(epochSeconds:)).map(Datum.time)
        case .epochMilliseconds: Double(decimal: text).flatMap { Instant(epochSeconds: $0 / 1000) }.map(Datum.time)
        case .time: Instant(parsing: text).map(Datum.time)
        case .number: (Double(decimal: text) ?? displayedNumber(text)).map(Datum.number)
        case .lower: Datum(text.lowercased())
        case .trim: Datum(text.trimmed)
        case .first, .last, .earliest: Datum(text)
        }
    }

    /// Reads `€1,102.00`. The last separator is the decimal one if one or two digits follow it.
    private static func displayedNumber(_ text: String) -> Double? {
        let groups = text.utf8.split { !$0.isDigit }.map { String(utf8: $0) }
        let hasFraction = groups.count > 1 && groups[groups.count - 1].count < 3
        let digits = hasFraction ? groups.dropLast().joined() + "." + groups[groups.count - 1] : groups.joined()
        return Double(decimal: (text.prefix { !$0.isNumber }.contains("-") ? "-" : "") + digits)
    }

    /// In one pass and longest first, so that one short link never eats the start of another.
    private static func replacing(_ pairs: [(String, String)], in text: String) -> String {
        let pairs = pairs.map { (old: $0.bytes, new: $1.bytes) }.sorted { $0.old.count > $1.old.count }
        var (rest, result) = (text.bytes[...], [UInt8]())
        while !rest.isEmpty {
            if let pair = pairs.first(where: { rest.starts(with: $0.old) }) {
                result += pair.new
                rest.removeFirst(pair.old.count)
            } else {
                result.append(rest.removeFirst())
            }
        }
        return String(utf8: result)
    }
}

extension Value {
    fileprivate var isEmptyText: Bool {
        if case .template(let template) = self { template.parts.isEmpty } else { false }
    }
}
