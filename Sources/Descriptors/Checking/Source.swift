import SocialSyncJSON
import SocialSyncSupport
import Synchronization

/// A JSON file that a person wrote, and the mistakes found in it so far.
package final class Source: Sendable {
    package let file: String
    /// As UTF-8, whatever encoding it was saved in.
    package let text: [UInt8]
    private let found = Mutex<Set<Problem>>([])

    package init(file: String, bytes: [UInt8]) {
        self.file = file
        text = SavedText.utf8(from: bytes)
    }

    /// The whole file. Comments and trailing commas pass.
    package func root() throws(InvalidFile) -> Field {
        if text.allSatisfy(\.isSpace) {
            report("the file is empty. It should hold a JSON object, in { and }.", at: 0)
        } else if let offset = SavedText.firstInvalidByte(in: text) {
            report("this character is not UTF-8. Save the file as UTF-8.", at: offset)
        } else {
            do {
                let root = Field(source: self, node: try JSONNode(parsing: text, relaxed: true), key: "")
                reportDuplicateKeys(in: root)
                return root
            } catch {
                report(explanation(of: error), at: error.offset)
            }
        }
        throw InvalidFile(problems: problems)
    }

    /// In the order of the file.
    package var problems: [Problem] {
        found.withLock { $0.sorted { ($0.line, $0.column, $0.message) < ($1.line, $1.column, $1.message) } }
    }

    func report(_ message: String, key: String = "", at offset: Int) {
        let (line, column) = position(of: offset)
        _ = found.withLock { $0.insert(Problem(file: file, line: line, column: column, key: key, message: message)) }
    }

    private func position(of offset: Int) -> (line: Int, column: Int) {
        let lines = String(utf8: text.prefix(offset)).split(omittingEmptySubsequences: false) {
            $0 == "\n" || $0 == "\r\n" || $0 == "\r"
        }
        return (lines.count, (lines.last?.count ?? 0) + 1)
    }

    private func explanation(of error: JSONError) -> String {
        let rest = text.dropFirst(error.offset)
        // A curly closing quote is passed over as text, so the scanner stumbles later on the same line.
        let lineSoFar = text.prefix(error.offset).split(separator: 10, omittingEmptySubsequences: false).last ?? []
        let isCurly = { (scalar: Unicode.Scalar) in ("\u{2018}"..."\u{201F}").contains(scalar) }
        let isAtCurly = String(utf8: rest.prefix(3)).unicodeScalars.first.map(isCurly) == true
        if isAtCurly || String(utf8: lineSoFar).unicodeScalars.contains(where: { $0 == "\u{201D}" }) {
            return "curly quotes are not JSON. Retype them as straight ones (\"), in a plain-text editor."
        }
        if rest.first == UInt8(ascii: "'") { return "single quotes are not JSON. Use double quotes (\")." }
        if rest.starts(with: "```".utf8) { return "this is a Markdown fence, not JSON. Remove the lines of backticks." }
        if rest.first == UInt8(ascii: "#") { return "a comment starts with //, not with #." }
        return "not valid JSON: \(error.reason)."
    }

    private func reportDuplicateKeys(in field: Field) {
        var seen: [String: Int] = [:]
        for (name, key, value) in field.node.members {
            if let first = seen.updateValue(key.range.lowerBound, forKey: name) {
                let message = "duplicate key: it also stands on line \(position(of: first).line). Keep one."
                report(message, key: field.child(name, value).key, at: key.range.lowerBound)
            }
            if value.kind == .object || value.kind == .array { reportDuplicateKeys(in: field.child(name, value)) }
        }
        if field.node.kind == .array { field.list().forEach(reportDuplicateKeys) }
    }
}
