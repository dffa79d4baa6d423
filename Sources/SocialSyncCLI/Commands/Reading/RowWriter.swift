import SocialSyncJSON
import SocialSyncStore
import SocialSyncSupport

enum RowFormat: String, CaseIterable {
    case table, csv, json, jsonl
}

/// Writes the rows of a query as they come, holding only a few at a time.
struct RowWriter {
    private static let heldRows = 1000
    private static let heldBytes = 256 * 1024

    private let format: RowFormat
    private let names: [String]
    private let destination: Destination
    private let terminal: StandardStream?
    private var table: TextTable
    private var pending = ""
    private var bytesInTable = 0
    private var rowCount = 0

    init(_ format: RowFormat, columns: [String], to destination: Destination) {
        self.format = format
        self.destination = destination
        terminal = destination.terminal
        names = Self.distinct(columns)
        table = TextTable(headers: columns)
        if format == .csv { addCSV(columns.map(SQLValue.text)) }
    }

    mutating func add(_ values: [SQLValue]) throws {
        switch format {
        case .table:
            let texts = values.map { $0.written ?? "" }
            table.add(zip(texts, values).map { TextTable.Cell($0, isNumber: $1.number != nil) })
            bytesInTable += texts.reduce(0) { $0 + $1.utf8.count }
        case .csv: addCSV(values)
        case .json: pending += (rowCount == 0 ? "[\n" : ",\n") + object(values)
        case .jsonl: pending += object(values) + "\n"
        }
        rowCount += 1
        if rowCount.isMultiple(of: Self.heldRows) || pending.utf8.count + bytesInTable > Self.heldBytes { try flush() }
    }

    mutating func finish() throws {
        if format == .json { pending += rowCount == 0 ? "[]\n" : "\n]\n" }
        try flush()
    }

    private mutating func flush() throws {
        if format == .table {
            pending = (terminal.map(table.lines(for:)) ?? table.lines()).map { $0 + "\n" }.joined()
            table.removePrinted()
        }
        try destination.write(pending)
        pending = ""
        bytesInTable = 0
    }

    private mutating func addCSV(_ values: [SQLValue]) {
        let fields = values.map { value in
            guard let text = value.text else { return value.written ?? "" }
            return CSV.field(terminal == nil ? text : text.printable)
        }
        // Readers skip an empty line.
        pending += (fields == [""] ? "\"\"" : fields.joined(separator: ",")) + "\n"
    }

    private func object(_ values: [SQLValue]) -> String {
        let members = values.map { value in
            value.number != nil ? .number(value.written ?? "") : JSONValue(value.written)
        }
        return JSONValue.object(Array(zip(names, members))).text
    }

    /// A JSON reader would keep only one of two columns of the same name.
    private static func distinct(_ names: [String]) -> [String] {
        var taken: Set<String> = []
        return names.map { name in
            var candidate = name
            var number = 1
            while !taken.insert(candidate).inserted {
                number += 1
                candidate = "\(name)_\(number)"
            }
            return candidate
        }
    }
}

extension SQLValue {
    /// Nil for NULL. JSON has no word for infinity, so it is a number too large to hold, as SQLite writes it.
    fileprivate var written: String? {
        switch self {
        case .null: nil
        case .integer(let number): String(number)
        case .real(let number) where number.isFinite: String(number)
        case .real(let number): number < 0 ? "-9e999" : "9e999"
        case .text(let text): text
        case .utf8(let bytes): String(utf8: bytes)
        case .blob(let bytes): "x'\(bytes.hex)'"
        }
    }
}
