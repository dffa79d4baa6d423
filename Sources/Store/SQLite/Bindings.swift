import SocialSyncCSQLite

/// Gives a statement the values of its parameters, in their order.
struct Bindings {
    private let handle: OpaquePointer?
    /// What is left of the statement's buffer for text.
    private var room: UnsafeMutableBufferPointer<UInt8>
    private var index: Int32 = 0
    /// SQLite's answer. After a failure, nothing more is bound.
    private(set) var code = SQLITE_OK

    init(handle: OpaquePointer?, room: UnsafeMutableBufferPointer<UInt8>) {
        self.handle = handle
        self.room = room
    }

    mutating func add(_ values: [SQLValue]) {
        for value in values { add(value) }
    }

    mutating func add(_ value: SQLValue) {
        guard code == SQLITE_OK else { return }
        index += 1
        switch value {
        case .null: code = sqlite3_bind_null(handle, index)
        case .integer(let number): code = sqlite3_bind_int64(handle, index, Int64(number))
        case .real(let number): code = sqlite3_bind_double(handle, index, number)
        case .text(var text): code = text.withUTF8 { bind(text: $0) }
        case .utf8(let bytes): code = bytes.withUnsafeBufferPointer { bind(text: $0) }
        case .blob(let bytes): code = csqlite_bind_copied_blob(handle, index, bytes, Int32(clamping: bytes.count))
        }
    }

    private mutating func bind(text: UnsafeBufferPointer<UInt8>) -> Int32 {
        guard text.count < room.count else {
            return csqlite_bind_copied_text(handle, index, text.baseAddress, Int32(clamping: text.count))
        }
        let start = room.baseAddress
        room = UnsafeMutableBufferPointer(rebasing: room[room.initialize(fromContentsOf: text)...])
        return csqlite_bind_kept_text(handle, index, start, Int32(text.count))
    }
}
