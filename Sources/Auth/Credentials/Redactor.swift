import SocialSyncJSON
import SocialSyncSupport
import Synchronization

/// Remembers one account's secrets, in each form that they travel in, and takes them out of text.
final class Redactor: Sendable {
    private struct Pattern {
        let bytes: [UInt8]
        let isScrubbed: Bool
    }

    private static let mask = "[redacted]".bytes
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
        let encoded = secret.percentEncoded()
        let inJSON = String(JSONValue(secret).text.dropFirst().dropLast())
        let forms: Set = [
            secret, encoded, encoded.percentEncoded(), encoded.replacing("%20", with: "+"), inJSON,
            inJSON.replacing("/", with: "\\/"),
        ]
        let isScrubbed = !isPublic && secret.utf8.count >= Self.shortestInReplies
        patterns.withLock { known in
            for bytes in forms.map(\.bytes) where !known.contains(where: { $0.bytes == bytes }) {
                known.append(Pattern(bytes: bytes, isScrubbed: isScrubbed))
            }
            known.sort { $0.bytes.count > $1.bytes.count }
        }
    }

    func redact(_ text: String) -> String { String(utf8: patterns.withLock { $0 }.reduce(text.bytes, Self.masking)) }

    func scrub(_ body: [UInt8]) -> [UInt8] { patterns.withLock { $0.filter(\.isScrubbed) }.reduce(body, Self.masking) }

    /// A provider's words, fit for one line of an error. Secrets go first, or the cut could leave half of one.
    func quotable(_ text: String) -> String { redact(text).printable.trimmed.shortened(to: 200) }

    /// Redacts whatever `body` throws.
    func guarding<T>(_ body: () throws -> T) throws(AuthError) -> T {
        do { return try body() } catch { throw AuthError(error).reworded(redact) }
    }

    private static func masking(_ bytes: [UInt8], _ pattern: Pattern) -> [UInt8] {
        var result = [UInt8]()
        var start = 0
        while let found = bytes.position(of: pattern.bytes, from: start) {
            result += bytes[start..<found] + mask
            start = found + pattern.bytes.count
        }
        return start == 0 ? bytes : result + bytes[start...]
    }
}
