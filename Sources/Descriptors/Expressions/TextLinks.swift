import SocialSyncSupport

/// Links that a provider lists beside a text, each with the UTF-8 bytes that it covers.
package struct TextLinks: Sendable {
    private let list, start, end, url: Value

    init?(_ section: Section, values: ValueReader) {
        let read = ["in", "start", "end", "url"].compactMap { values.value(section.required($0)) }
        guard read.count == 4 else { return nil }
        (list, start, end, url) = (read[0], read[1], read[2], read[3])
    }

    /// The ranges are whatever the writer's app sent, so one that overlaps or splits a character is passed over.
    func expanded(in text: String, scope: Scope) -> String {
        let bytes = text.bytes
        func isBoundary(_ offset: Int) -> Bool {
            offset == bytes.count || (bytes.indices.contains(offset) && !UTF8.isContinuation(bytes[offset]))
        }
        let links = (list.datum(in: scope)?.members ?? []).compactMap { member -> (range: Range<Int>, url: String)? in
            let scope = scope.at(member.node)
            guard let start = start.datum(in: scope)?.int, let end = end.datum(in: scope)?.int, start < end,
                isBoundary(start), isBoundary(end)
            else { return nil }
            return url.text(in: scope).map { (start..<end, $0) }
        }
        var (result, done) = ("", 0)
        for (range, url) in links.sorted(by: { $0.range.lowerBound < $1.range.lowerBound })
        where range.lowerBound >= done {
            let shown = String(utf8: bytes[range])
            result += String(utf8: bytes[done..<range.lowerBound])
            result += Self.abbreviates(shown, url) ? url : "\(shown) (\(url))"
            done = range.upperBound
        }
        return result + String(utf8: bytes[done...])
    }

    /// As `example.org/a-long-pa...` does. Anything else is the writer's own words, which must stay.
    private static func abbreviates(_ shown: String, _ url: String) -> Bool {
        let stem = shown.dropLast(shown.hasSuffix("...") ? 3 : shown.hasSuffix("…") ? 1 : 0)
        return stem.contains(".") && url.contains(stem)
    }
}
