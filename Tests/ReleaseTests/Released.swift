import Foundation
import SocialSyncJSON
import SocialSyncTestSupport
import Testing

/// What users may rely on, kept in the folder `Released` as one fact a line. A build may add facts, but lose none.
///
/// To pin a new release, run these tests with `SOCIALSYNC_BINARY` set to its binary and `SOCIALSYNC_RECORD` to its
/// checkout. That adds its facts to the files, and takes none out.
enum Released {
    private static let recordedCheckout = ProcessInfo.processInfo.environment["SOCIALSYNC_RECORD"]

    /// Where the schemas and migrations are read from.
    static let checkout = recordedCheckout ?? projectRoot

    static func expectAll(in name: String, among facts: [String], sourceLocation: SourceLocation = #_sourceLocation)
        throws
    {
        let path = "\(projectRoot)/Tests/ReleaseTests/Released/\(name).txt"
        let released = Set(try String(contentsOfFile: path, encoding: .utf8).split(separator: "\n").map(String.init))
        if recordedCheckout != nil {
            let lines = released.union(facts).sorted().map { $0 + "\n" }
            return try lines.joined().write(toFile: path, atomically: true, encoding: .utf8)
        }
        let lost = released.subtracting(facts).sorted()
        #expect(!released.isEmpty, sourceLocation: sourceLocation)
        #expect(lost == [], "These lines of Released/\(name).txt no longer hold.", sourceLocation: sourceLocation)
    }
}

extension JSONNode {
    init(text: String) throws { try self.init(parsing: Array(text.utf8)) }

    init(file: String) throws { try self.init(text: String(contentsOfFile: file, encoding: .utf8)) }

    /// Every value that holds no other, with its path, such as `$.streams[].state`.
    func leaves(at path: String = "$") -> [(path: String, value: JSONNode)] {
        switch kind {
        case .array: elements.flatMap { $0.leaves(at: path + "[]") }
        case .object: members.flatMap { $0.value.leaves(at: "\(path).\($0.name)") }
        default: [(path, self)]
        }
    }
}
