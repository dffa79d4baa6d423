import SocialSyncJSON
import SocialSyncSupport
import Synchronization

/// A JSON file that a person wrote, and the mistakes found in it so far.
package final class Source: Sendable {
    package let file: String
    /// As UTF-8, whatever encoding it was saved in.
    package let text: [UInt8]
    private let findings = Mutex<Set<Finding>>([])
    /// What this text was put together from, if it is no file's own. Its mistakes are kept there.
    private let merged: MergedText?

    /// A problem whose line and column are not worked out yet.
    private struct Finding: Hashable {
        let offset: Int
        let key: String
        let message: String
        let isWarning: Bool
    }

    package init(file: String, bytes: [UInt8]) {
        self.file = file
        text = SavedText.utf8(from: bytes)
        merged = nil
    }

    init(merged: MergedText) {
        file = merged.own.file
        text = merged.bytes
        self.merged = merged
    }

    /// The whole file. Comments and trailing commas pass.
    package func root() throws(InvalidFile) -> Field {
        if text.allSatisfy(\.isSpace) {
            report("the file is empty. It should hold a JSON object, in { and }.", at: 0)
        } else if text.prefix(2).contains(0) {
            report("this looks like UTF-16 with no byte order mark. Save the file as UTF-8.", at: 0)
        } else if String(validating: text, as: UTF8.self) == nil {
            let offset = zip(text, String(utf8: text).utf8).prefix { $0 == $1 }.count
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

    /// What makes the file unusable, in the order of the file.
    package var problems: [Problem] {
        merged?.own.problems ?? located(findings.withLock { $0.filter { !$0.isWarning } })
    }

    /// The mistakes that the file is used in spite of, in its order.
    package var warnings: [Problem] { merged?.own.warnings ?? located(findings.withLock { $0.filter(\.isWarning) }) }

    func report(_ message: String, key: String = "", at offset: Int, isWarning: Bool = false) {
        if let merged { return merged.report(message, key: key, at: offset, isWarning: isWarning) }
        let finding = Finding(offset: offset, key: key, message: message, isWarning: isWarning)
        _ = findings.withLock { $0.insert(finding) }
    }

    private func located(_ findings: Set<Finding>) -> [Problem] {
        let positions = positions(of: findings.map(\.offset))
        return findings.sorted { ($0.offset, $0.message, $0.key) < ($1.offset, $1.message, $1.key) }.map { finding in
            let position = positions[finding.offset] ?? (line: 1, column: 1)
            return Problem(
                file: file, line: position.line, column: position.column, key: finding.key, message: finding.message,
                isWarning: finding.isWarning)
        }
    }

    /// Reads the text once for all offsets, since a generated file may have one mistake thousands of times.
    private func positions(of offsets: [Int]) -> [Int: (line: Int, column: Int)] {
        var positions: [Int: (line: Int, column: Int)] = [:]
        var position = (line: 1, column: 1)
        var done = 0
        for offset in offsets.sorted() {
            for character in String(utf8: text.prefix(offset).dropFirst(done)) {
                let endsLine = character == "\n" || character == "\r\n" || character == "\r"
                position = endsLine ? (position.line + 1, 1) : (position.line, position.column + 1)
            }
            positions[offset] = position
            done = offset
        }
        return positions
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

    private func reportDuplicateKeys(in root: Field) {
        var duplicates: [(key: String, offset: Int, firstOffset: Int)] = []
        // Every run reads these files, so a key's whole name is put together only for a complaint.
        func search(_ node: JSONNode, field: () -> Field) {
            guard node.kind == .object || node.kind == .array else { return }
            var seen: [String: Int] = [:]
            for (name, key, value) in node.members {
                if let first = seen.updateValue(key.range.lowerBound, forKey: name) {
                    duplicates.append((field().child(name, value).key, key.range.lowerBound, first))
                }
                search(value) { field().child(name, value) }
            }
            for (index, element) in node.elements.enumerated() { search(element) { field().element(index, element) } }
        }
        search(root.node) { root }
        let positions = positions(of: duplicates.map(\.firstOffset))
        for (key, offset, firstOffset) in duplicates {
            let line = positions[firstOffset]?.line ?? 1
            report("duplicate key: it also stands on line \(line). Keep one.", key: key, at: offset)
        }
    }
}
