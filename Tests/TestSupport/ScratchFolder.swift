import Foundation
import SocialSyncStore
import SocialSyncSupport

/// A temporary folder, removed with this object.
package final class ScratchFolder: Sendable {
    package let path: String

    /// `inMemory` spares a long simulation the disk's syncs, where the system has a folder in memory.
    package init(inMemory: Bool = false) throws {
        let parent = inMemory && Files.isWritable("/dev/shm") ? "/dev/shm" : NSTemporaryDirectory()
        path = Files.resolvingLinks(parent) + "/socialsync-test-\(UUID().uuidString)"
        try Files.createFolder(path)
    }

    deinit { try? FileManager.default.removeItem(atPath: path) }

    /// Returns the file's path.
    @discardableResult
    package func write(_ text: String, to name: String) throws -> String {
        try Files.createFolder(Paths.folder(of: "\(path)/\(name)"))
        try Data(text.utf8).write(to: URL(fileURLWithPath: "\(path)/\(name)"))
        return "\(path)/\(name)"
    }

    package func read(_ name: String) throws -> String { String(utf8: try Files.read("\(path)/\(name)")) }

    /// Each row of a query on `social.db`, as `a|b|c` with `NULL` spelled out.
    package func rows(_ sql: String) throws -> [String] {
        try Database(path: "\(path)/social.db", isReadOnly: true).rows(sql) { row in
            row.values.map { value in
                switch value {
                case .integer(let number): String(number)
                case .real(let number): String(number)
                default: value.text ?? "NULL"
                }
            }.joined(separator: "|")
        }
    }
}

/// The checkout that these tests were built from.
package let projectRoot = Paths.folder(of: Paths.folder(of: Paths.folder(of: #filePath)))
