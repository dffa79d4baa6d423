import SocialSyncSupport
import Synchronization

/// Remembers one account's secrets, and takes them out of text however they are escaped there.
final class Redactor: Sendable {
    private struct Pattern: Equatable {
        /// As `Spelling.plain` gives them.
        let bytes: [UInt8]
        /// It is taken out of replies too, and not only out of messages.
        let isScrubbed: Bool
    }

    static let mask = "[redacted]"
    /// Anything shorter would blot out ordinary words.
    private static let shortestInMessages = 4
    /// Anything shorter could be part of someone's post by chance.
    private static let shortestInReplies = 12

    /// Longest first, so that a secret that contains another goes whole.
    private let patterns = Mutex<[Pattern]>([])

    func learn(_ secret: String) { learn(secret, isPublic: false) }

    /// A user name is no secret, and an app's public id may stand in a reply.
    func learn(_ secret: String, named name: String) {
        if name != "username" { learn(secret, isPublic: !AuthNeeds.Secret(name: name, isRequired: true).isHidden) }
    }

    private func learn(_ secret: String, isPublic: Bool) {
        guard secret.utf8.count >= (isPublic ? Self.shortestInReplies : Self.shortestInMessages) else { return }
        let pattern = Pattern(
            bytes: Spelling.plain(secret), isScrubbed: !isPublic && secret.utf8.count >= Self.shortestInReplies)
        patterns.withLock { known in
            guard pattern.bytes.count > 1, !known.contains(pattern) else { return }
            known.append(pattern)
            known.sort { $0.bytes.count > $1.bytes.count }
        }
    }

    func redact(_ text: String) -> String {
        String(utf8: Self.masking(patterns.withLock { $0.map(\.bytes) }, in: text.bytes))
    }

    func scrub(_ body: [UInt8]) -> [UInt8] {
        Self.masking(patterns.withLock { $0.filter(\.isScrubbed).map(\.bytes) }, in: body)
    }

    /// A provider's words, fit for one line of an error. Secrets go first, or the cut could leave half of one.
    func quotable(_ text: String) -> String { redact(text).printable.trimmed.shortened(to: 200) }

    /// Redacts whatever `body` throws.
    func guarding<T>(_ body: () throws -> T) throws(AuthError) -> T {
        do { return try body() } catch { throw AuthError(error).reworded(redact) }
    }

    private static func masking(_ secrets: [[UInt8]], in bytes: [UInt8]) -> [UInt8] {
        guard !secrets.isEmpty else { return bytes }
        var result: [UInt8] = []
        var copied = 0
        for range in Spelling(bytes).ranges(of: secrets) {
            result += bytes[copied..<range.lowerBound] + mask.utf8
            copied = range.upperBound
        }
        return copied == 0 ? bytes : result + bytes[copied...]
    }
}
