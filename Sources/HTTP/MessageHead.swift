import SocialSyncSupport

/// The start line and header fields of a request or a reply (RFC 9112).
package struct MessageHead {
    /// The words of the first line.
    let startLine: [String]
    package private(set) var headers: Headers = [:]
    /// Some line was folded, or was no header and has been passed over.
    private(set) var isIrregular = false

    /// `lines` stop before the blank one, and may keep their line ends.
    package init(lines: [String]) {
        startLine = (lines.first ?? "").trimmed.utf8.split(separator: UInt8(ascii: " ")).map { String(utf8: $0) }
        for line in lines.dropFirst() {
            let (name, value) = line.cut(at: ":")
            if let value, Headers.isValid(name: name) {
                headers.fields.append((name, value.trimmed))
                continue
            }
            isIrregular = true
            // A line that starts with a space goes on with the field before it (section 5.2).
            if line.utf8.first?.isSpace == true, let last = headers.fields.indices.last {
                headers.fields[last].value = "\(headers.fields[last].value) \(line.trimmed)".trimmed
            }
        }
    }

    /// A reply's status code.
    package var status: Int? { startLine.dropFirst().first.flatMap { Int($0.prefix(3)) } }
}
