import SocialSync
import SocialSyncSupport

/// A sync in progress, as lines of text.
struct ProgressBoard {
    private static let barWidth = 20

    /// In the order that they were first heard of.
    private var reports: [StreamReport] = []
    private var indexes: [String: Int] = [:]

    var isEmpty: Bool { reports.isEmpty }

    mutating func update(_ report: StreamReport) {
        if let index = indexes[report.name] {
            reports[index] = report
        } else {
            indexes[report.name] = reports.count
            reports.append(report)
        }
    }

    /// Where not all streams fit, those at work are shown first, then those still to come.
    func lines(columns: Int, rows: Int, usesColor: Bool, now: Instant) -> [String] {
        guard !isEmpty else { return [] }
        func rank(_ report: StreamReport) -> Int {
            if report.isFinished { return 2 }
            return report.hasBegun ? 0 : 1
        }
        let shown = reports.indices.sorted { rank(reports[$0]) < rank(reports[$1]) }.prefix(max(0, rows - 1)).sorted()
        var table = TextTable()
        for report in shown.map({ reports[$0] }) {
            let records = report.hasBegun ? "\(report.records) read" : ""
            let name = TextTable.Cell(account: report.account, stream: report.stream, columns: columns)
            table.add([name, .init(records, isNumber: true), Self.activity(of: report, now: now)])
        }
        let totals =
            "\(reports.count(where: \.isFinished)) of \(reports.count.counting("stream")) done, "
            + "\(reports.reduce(0) { $0 + $1.added }) new, \(reports.reduce(0) { $0 + $1.requests }.counting("request"))"
        return table.lines(width: columns, usesColor: usesColor)
            + [TextStyle.dim.apply(to: totals.shortened(toWidth: columns), if: usesColor)]
    }

    private static func activity(of report: StreamReport, now: Instant) -> TextTable.Cell {
        if report.isFinished {
            var style: TextStyle = report.state == .ok ? .green : .yellow
            if report.isUnhealthy { style = .red }
            return .init(report.status.replacing(scalars: ["_": " "]), style: style)
        }
        if let until = report.waitingUntil, until > now {
            return .init("waiting \(((until - now).milliseconds + 999) / 1000)s", style: .yellow)
        }
        guard let fraction = report.fraction.map({ min(1, max(0, $0)) }) else {
            return report.hasBegun ? .init("fetching", style: .cyan) : .init("queued", style: .dim)
        }
        let filled = Int(fraction * Double(barWidth))
        let bar = String(repeating: "█", count: filled) + String(repeating: "░", count: barWidth - filled)
        return .init("\(bar) \(Int(fraction * 100))%", style: .cyan)
    }
}

extension StreamReport {
    fileprivate var hasBegun: Bool { requests > 0 || waitingUntil != nil }
}
