import SocialSync

/// Tells of an engine's warnings, and with `--verbose` of each request.
struct EventLog: Sendable {
    private let isVerbose: Bool
    private let isQuiet: Bool

    init(_ invocation: Invocation) {
        isVerbose = invocation.has(.verbose)
        isQuiet = invocation.has(.quiet)
    }

    @Sendable func note(_ event: SyncEvent) {
        if let line = line(for: event) { Console.note(line) }
    }

    /// Nil for an event that is not told.
    func line(for event: SyncEvent) -> String? {
        switch event {
        case .request(let stream, let line) where isVerbose: "\(stream): \(line)"
        case .warning(let stream, let line) where !isQuiet: "\(stream): warning: \(line)"
        default: nil
        }
    }
}
