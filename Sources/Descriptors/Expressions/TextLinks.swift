import SocialSyncSupport

/// Links that a provider lists beside a text, each with the range that it covers.
package struct TextLinks: Sendable {
    /// What a range counts.
    private enum Unit: String, CaseIterable {
        case bytes
        case codePoints = "code_points"
    }

    private let unit: Unit
    private let list: Value
    private let start: Value
    private let end: Value
    private let url: Value

    init?(_ section: Section, values: ValueReader) {
        let read = ["in", "start", "end", "url"].compactMap { values.value(section.required($0)) }
        guard read.count == 4 else { return nil }
        list = read[0]
        start = read[1]
        end = read[2]
        url = read[3]
        unit = section["unit"]?.choice() ?? .bytes
    }

    /// The ranges are whatever the writer's app sent, so one that overlaps or splits a character is passed over.
    func expanded(in text: String, scope: Scope) -> String {
        let bytes = text.bytes
        func isBoundary(_ offset: Int) -> Bool {
            offset == bytes.count || (bytes.indices.contains(offset) && !UTF8.isContinuation(bytes[offset]))
        }
        let boundaries = unit == .codePoints ? (0...bytes.count).filter(isBoundary) : []
        func offset(_ position: Value, in scope: Scope) -> Int? {
            guard let position = position.datum(in: scope)?.int else { return nil }
            switch unit {
            case .bytes: return isBoundary(position) ? position : nil
            case .codePoints: return boundaries.indices.contains(position) ? boundaries[position] : nil
            }
        }
        let links = (list.datum(in: scope)?.members ?? []).compactMap { member -> (range: Range<Int>, url: String)? in
            let scope = scope.at(member.node)
            guard let start = offset(start, in: scope), let end = offset(end, in: scope), start < end else {
                return nil
            }
            return url.text(in: scope).map { (start..<end, $0) }
        }
        var result = ""
        var done = 0
        for (range, url) in links.sorted(by: { $0.range.lowerBound < $1.range.lowerBound })
        where range.lowerBound >= done {
            let shown = String(utf8: bytes[range])
            result += String(utf8: bytes[done..<range.lowerBound])
            result += Self.text(showing: shown, for: url)
            done = range.upperBound
        }
        return result + String(utf8: bytes[done...])
    }

    /// How a link is written in plain text.
    static func text(showing shown: String, for url: String) -> String {
        shown == url || abbreviates(shown, url) ? url : "\(shown) (\(url))"
    }

    /// As `example.org/a-long-pa...` does. Anything else is the writer's own words, which must stay.
    private static func abbreviates(_ shown: String, _ url: String) -> Bool {
        let ellipsis = ["...", "…"].first(where: shown.hasSuffix) ?? ""
        let stem = shown.dropLast(ellipsis.count)
        return stem.contains(".") && url.contains(stem)
    }
}
