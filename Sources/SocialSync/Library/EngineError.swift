/// Why a call to an ``Engine`` could not be carried out. A stream's own failure is no error: it is in the report.
public struct EngineError: Error, CustomStringConvertible, Equatable {
    /// What went wrong, as far as a program can act on it. Later versions may add kinds.
    public struct Kind: Hashable, Sendable, CustomStringConvertible {
        /// The config or a descriptor cannot be read, or has mistakes.
        public static let invalidConfig = Kind(description: "invalidConfig")
        /// There is no account, stream or grant of that name.
        public static let unknownName = Kind(description: "unknownName")
        /// The database or the credentials file cannot be used, or the system is out of a resource.
        public static let storage = Kind(description: "storage")
        /// A login was denied, or gave the credentials of another person than the account's.
        public static let loginRefused = Kind(description: "loginRefused")
        /// A login could not be completed for another reason, such as an outage or a missing secret.
        public static let loginFailed = Kind(description: "loginFailed")

        /// The name of the kind.
        public let description: String
    }

    /// What went wrong.
    public let kind: Kind
    /// The cause and the next step, worded for the user. It holds no secret.
    public let description: String

    init(_ kind: Kind, _ description: String) {
        self.kind = kind
        self.description = description
    }

    /// Gives any other error that `body` throws this `kind`.
    static func catching<Result>(as kind: Kind, _ body: () throws -> Result) throws(EngineError) -> Result {
        do {
            return try body()
        } catch {
            throw error as? EngineError ?? EngineError(kind, "\(error)")
        }
    }
}
