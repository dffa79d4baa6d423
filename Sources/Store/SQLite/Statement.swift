import SocialSyncCSQLite
import SocialSyncSupport

package enum SQLValue: Sendable {
    case null
    case integer(Int)
    case real(Double)
    case text(String)
    /// Text that is already UTF-8, bound without making a string of it.
    case utf8(ArraySlice<UInt8>)
    case blob([UInt8])

    package init(_ text: String?) { self = text.map(SQLValue.text) ?? .null }
    package init(_ number: Int?) { self = number.map(SQLValue.integer) ?? .null }
    package init(_ instant: Instant?) { self.init(instant?.description) }

    package var int: Int? { if case .integer(let number) = self { number } else { nil } }
    package var text: String? { if case .text(let text) = self { text } else { nil } }
    package var number: Double? { if case .real(let number) = self { number } else { int.map(Double.init) } }
    package var instant: Instant? { text.flatMap(Instant.init(parsing:)) }
    package var isNull: Bool { if case .null = self { true } else { false } }
}

extension SQLValue: Equatable {
    /// Text is compared by its bytes, as SQLite does.
    package static func == (a: SQLValue, b: SQLValue) -> Bool {
        switch (a, b) {
        case (.null, .null): true
        case (.integer(let a), .integer(let b)): a == b
        case (.real(let a), .real(let b)): a == b
        case (.text(let a), .text(let b)): a.utf8.elementsEqual(b.utf8)
        case (.text(let a), .utf8(let b)), (.utf8(let b), .text(let a)): a.utf8.elementsEqual(b)
        case (.utf8(let a), .utf8(let b)): a == b
        case (.blob(let a), .blob(let b)): a == b
        default: false
        }
    }
}

/// The row that a statement stands on. It is valid only inside the closure that it is given to.
package struct Row {
    fileprivate let handle: OpaquePointer?
    fileprivate let columns: [String: Int]

    /// The value of the column of that name. A name that the statement does not select is a mistake in our SQL.
    package subscript(name: String) -> SQLValue {
        guard let index = columns[name] else { preconditionFailure("The statement has no column '\(name)'.") }
        return self[index]
    }

    package var values: [SQLValue] { (0..<Int(sqlite3_column_count(handle))).map { self[$0] } }

    package subscript(index: Int) -> SQLValue {
        let column = Int32(index)
        switch sqlite3_column_type(handle, column) {
        case SQLITE_INTEGER: return .integer(Int(sqlite3_column_int64(handle, column)))
        case SQLITE_FLOAT: return .real(sqlite3_column_double(handle, column))
        case SQLITE_TEXT: return .text(String(utf8: bytes(at: column)))
        case SQLITE_BLOB: return .blob(Array(bytes(at: column)))
        default: return .null
        }
    }

    private func bytes(at column: Int32) -> UnsafeRawBufferPointer {
        let start = sqlite3_column_blob(handle, column)
        return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(handle, column)))
    }
}

package final class Statement {
    let handle: OpaquePointer?
    private let path: String
    private let role: FileRole
    /// Holds bound text until the next binding, which spares SQLite an allocation for each value.
    private let scratch = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: 32 << 10)

    /// The place of each column in a row, by name.
    private lazy var columns = Dictionary(columnNames.enumerated().map { ($1, $0) }) { first, _ in first }

    var columnNames: [String] {
        (0..<sqlite3_column_count(handle)).map { sqlite3_column_name(handle, $0).map { String(cString: $0) } ?? "" }
    }

    init(_ sql: String, in database: Database) throws(DatabaseError) {
        var handle: OpaquePointer?
        guard sqlite3_prepare_v2(database.handle, sql, -1, &handle, nil) == SQLITE_OK else {
            throw database.lastError
        }
        self.handle = handle
        path = database.path
        role = database.role
    }

    deinit {
        sqlite3_finalize(handle)
        scratch.deallocate()
    }

    package func run(_ values: [SQLValue] = []) throws { try forEachRow(values) { _ in } }

    /// For a statement that runs for every record, where to join arrays of its values would show in the time.
    func run(binding add: (inout Bindings) -> Void) throws {
        defer { sqlite3_reset(handle) }
        try bind(add)
        while try step() {}
    }

    package func forEachRow(_ values: [SQLValue] = [], _ body: (Row) throws -> Void) throws {
        defer { sqlite3_reset(handle) }
        try bind { $0.add(values) }
        while try step() { try body(Row(handle: handle, columns: columns)) }
    }

    package func firstRow<Result>(_ values: [SQLValue] = [], read: (Row) throws -> Result) throws -> Result? {
        defer { sqlite3_reset(handle) }
        try bind { $0.add(values) }
        return try step() ? read(Row(handle: handle, columns: columns)) : nil
    }

    private var lastError: DatabaseError { DatabaseError(of: sqlite3_db_handle(handle), path: path, role: role) }

    private func step() throws(DatabaseError) -> Bool {
        switch sqlite3_step(handle) {
        case SQLITE_ROW: return true
        case SQLITE_DONE: return false
        default: throw lastError
        }
    }

    private func bind(_ add: (inout Bindings) -> Void) throws(DatabaseError) {
        var bindings = Bindings(handle: handle, room: scratch)
        add(&bindings)
        guard bindings.code == SQLITE_OK else { throw lastError }
    }
}
