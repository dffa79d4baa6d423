import SocialSyncSupport

/// One mistake in a config or descriptor.
package struct Problem: Hashable, Sendable, CustomStringConvertible {
    package let file: String
    package let line: Int
    package let column: Int
    /// Such as `streams.posts.paging`; empty where the mistake is not in one key.
    package let key: String
    package let message: String
    /// The file is used all the same.
    package var isWarning = false

    package var description: String {
        let parts = ["\(file):\(line):\(column)", isWarning ? "warning" : "", key, message]
        return parts.filter { !$0.isEmpty }.joined(separator: ": ").printable
    }
}

/// Why a config or descriptor cannot be used: every mistake found, one a line.
package struct InvalidFile: Error, CustomStringConvertible {
    package let problems: [Problem]

    package init(problems: [Problem]) { self.problems = problems }

    package var description: String { problems.map(\.description).joined(separator: "\n") }
}
