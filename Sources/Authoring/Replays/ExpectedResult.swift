import SocialSync
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncStore
import SocialSyncSupport

/// A run's `expect`. What it leaves out must have gone well.
struct ExpectedResult {
    private struct StreamState {
        let field: Field
        let state: String
        let error: String?
    }

    private static let states = ["ok", "partial", "waiting", "failed", "needs_login"]
    private static let mostRowsShown = 12

    private var queries: [(name: String, field: Field)] = []
    private var streams: [String: StreamState] = [:]
    private var warnings: [Field] = []
    private var rejects: Field?

    var isEmpty: Bool { queries.isEmpty && streams.isEmpty && warnings.isEmpty && rejects == nil }

    init(_ field: Field?, streams names: [String]) {
        guard let section = field?.section(.expectation) else { return }
        queries = section["rows"]?.members() ?? []
        warnings = (section["warnings"]?.list() ?? []).filter { $0.text() != nil }
        if section["rejects"]?.int(in: 0...1_000_000) != nil { rejects = section["rejects"] }
        for (typed, field) in section["streams"]?.members() ?? [] {
            guard let name = names.spelling(of: typed) else {
                field.report("the account runs no such stream. \(names.suggestion(for: typed))")
                continue
            }
            let stream = field.section(.expectedStream)
            let state = stream?.required("state")?.name(from: Self.states, noun: "state") ?? ""
            streams[name] = StreamState(field: field, state: state, error: stream?["error"]?.text())
        }
    }

    /// Each is reported where it is expected, or else at `run`.
    func reportDifferences(from outcome: Sandbox.Outcome, in sandbox: Sandbox, run: Field) throws {
        compare(outcome.report.streams, run: run)
        compare(warnings: outcome.warnings, run: run)
        let reasons = try sandbox.rows("SELECT reason FROM rejects").compactMap { $0.first?.text }
        let wanted = rejects?.node.int ?? 0
        if reasons.count != wanted {
            let message = "there are \(reasons.count) rejects, not \(wanted)."
            (rejects ?? run).report(message.followed(by: reasons.first.map { "The first: \($0)" }).trimmed)
        }
        for (sql, field) in queries {
            do {
                compare(try sandbox.rows(sql), with: field)
            } catch let error as Failure {
                field.report(error.description)
            }
        }
    }

    private func compare(_ reports: [StreamReport], run: Field) {
        for report in reports {
            let wanted = streams[report.stream] ?? StreamState(field: run, state: "ok", error: nil)
            if report.status != wanted.state {
                let message = "'\(report.stream)' is \(report.status), not \(wanted.state)."
                wanted.field.report(message.followed(by: report.error.map { "Its error: \($0)" }))
            } else if let text = wanted.error, report.error?.contains(text) != true {
                wanted.field.report("the error does not contain '\(text)'. It is: \(report.error ?? "none")")
            }
        }
        for (name, wanted) in streams where !reports.contains(where: { $0.stream == name }) {
            wanted.field.report("this stream took no part in the run.")
        }
    }

    private func compare(warnings told: [String], run: Field) {
        var unexpected = told
        for field in warnings {
            if let index = unexpected.firstIndex(where: { $0.contains(field.node.text ?? "") }) {
                unexpected.remove(at: index)
            } else {
                field.report("there was no such warning.")
            }
        }
        for warning in unexpected { run.report("unexpected warning: \(warning)") }
    }

    private func compare(_ rows: [[SQLValue]], with field: Field) {
        let wanted = field.list()
        guard rows.count == wanted.count else {
            let shown = JSONValue.array(rows.prefix(Self.mostRowsShown).map(JSONValue.init(row:))).text
            let more = rows.count > Self.mostRowsShown ? " and more" : ""
            return field.report("it gives \(rows.count.counting("row")), not \(wanted.count): \(shown)\(more)")
        }
        for (row, expected) in zip(rows, wanted) {
            let isSame = row.elementsEqual(expected.list()) { $0.matches($1.node) }
            if !isSame { expected.report("the row is \(JSONValue(row: row).text)") }
        }
    }
}

extension SQLValue {
    fileprivate func matches(_ expected: JSONNode) -> Bool {
        switch expected.kind {
        case .null: return isNull
        case .bool: return int == (expected.bool == true ? 1 : 0)
        case .object, .array:
            guard let text, let stored = try? JSONNode(parsing: text.bytes) else { return false }
            return stored.hasSameContent(as: expected)
        case .number, .string:
            if case .real(let number) = self { return expected.text.flatMap(Double.init(decimal:)) == number }
            return (text ?? int.map(String.init))?.bytes == expected.text?.bytes
        }
    }
}

extension JSONValue {
    init(row: [SQLValue]) {
        self = .array(
            row.map { value in
                switch value {
                case .integer(let number): JSONValue(number)
                case .real(let number): JSONValue.number(String(number))
                case .blob(let bytes): JSONValue.string("a blob of \(bytes.count.counting("byte"))")
                default: JSONValue(value.text)
                }
            })
    }
}
