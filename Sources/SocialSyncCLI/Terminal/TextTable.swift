import SocialSyncSupport

/// Rows in aligned columns, for people. No control character in a cell reaches the output.
struct TextTable {
    struct Cell: ExpressibleByStringInterpolation {
        fileprivate let text: String
        fileprivate let width: Int
        fileprivate let style: TextStyle?
        fileprivate let isNumber: Bool

        /// A number stands at the right of its column and is never cut.
        init(_ text: String, style: TextStyle? = nil, isNumber: Bool = false) {
            self.text = text.printable
            self.style = style
            self.isNumber = isNumber
            width = self.text.displayWidth
        }

        init(_ number: Int, style: TextStyle? = nil) { self.init(String(number), style: style, isNumber: true) }
        init(stringLiteral text: String) { self.init(text) }
    }

    private struct Column {
        var width = 0
        /// What it may be cut down to.
        var leastWidth = 0
        var hasNumbers = false
        var hasText = false
    }

    private static let gap = "  "
    /// A column cut any narrower would say nothing.
    private static let narrowest = 3
    /// Where nothing is cut, a longer cell runs over, so that one long value does not pad every row.
    private static let widest = 160

    private var headers: [Cell]
    private var rows: [[Cell]] = []
    private var columns: [Column] = []

    init(headers: [String] = []) {
        self.headers = headers.map { Cell($0, style: .bold) }
        measure(self.headers)
    }

    mutating func add(_ cells: [Cell]) {
        measure(cells)
        for (index, cell) in cells.enumerated() where cell.width > 0 {
            if cell.isNumber { columns[index].hasNumbers = true } else { columns[index].hasText = true }
        }
        rows.append(cells)
    }

    /// Forgets the headers and rows but keeps the widths, so that a long table can be printed a part at a time.
    mutating func removePrinted() {
        headers = []
        rows = []
    }

    /// With a `width`, the widest columns are cut until the table fits. Without, nothing is.
    func lines(width: Int? = nil, usesColor: Bool = false) -> [String] {
        let widths = width.map(widths(fitting:)) ?? columns.map { min($0.width, Self.widest) }
        return ((headers.isEmpty ? [] : [headers]) + rows).map { cells in
            var line = ""
            var owed = ""
            for (index, cell) in cells.enumerated() {
                let isCut = width != nil && cell.width > widths[index]
                let text = isCut ? cell.text.shortened(toWidth: widths[index]) : cell.text
                let spare = widths[index] - (isCut ? text.displayWidth : cell.width)
                let padding = String(repeating: " ", count: max(0, spare))
                let isAtRight = cell.isNumber || (columns[index].hasNumbers && !columns[index].hasText)
                // Spaces are written only once something follows them.
                if text.isEmpty {
                    owed += padding + Self.gap
                } else {
                    let styled = cell.style?.apply(to: text, if: usesColor) ?? text
                    line += owed + (isAtRight ? padding : "") + styled
                    owed = (isAtRight ? "" : padding) + Self.gap
                }
            }
            return line
        }
    }

    /// Fitted to the stream and in colour, if it is a terminal.
    func lines(for stream: StandardStream) -> [String] {
        lines(width: stream.size?.columns, usesColor: stream.usesColor)
    }

    func print() throws(SystemError) { try Console.write(lines(for: .output).map { $0 + "\n" }.joined()) }

    private mutating func measure(_ cells: [Cell]) {
        while columns.count < cells.count { columns.append(Column()) }
        for (index, cell) in cells.enumerated() {
            let least = cell.isNumber ? cell.width : min(cell.width, Self.narrowest)
            columns[index].width = max(columns[index].width, cell.width)
            columns[index].leastWidth = max(columns[index].leastWidth, least)
        }
    }

    private func widths(fitting total: Int) -> [Int] {
        var widths = columns.map { max($0.leastWidth, min($0.width, total)) }
        var excess = widths.reduce(0, +) + Self.gap.count * (widths.count - 1) - total
        while excess > 0,
            let widest = widths.indices.filter({ widths[$0] > columns[$0].leastWidth })
                .max(by: { widths[$0] < widths[$1] })
        {
            widths[widest] -= 1
            excess -= 1
        }
        return widths
    }
}
