import SocialSyncJSON
import SocialSyncSupport

/// JSON that is put together from a user's file and a built-in descriptor, and knows where each part came from.
struct MergedText: Sendable {
    private struct Part {
        /// In the merged text.
        let start: Int
        /// In the user's file.
        let offset: Int
        let origin: Origin
    }

    private enum Origin { case copied, rewritten, builtIn }

    let own: Source
    private(set) var bytes: [UInt8] = []
    private var parts: [Part] = []
    /// The user's `extends`, which has to answer for every inherited part.
    private let reference: Field

    init(extending reference: Field) {
        own = reference.source
        self.reference = reference
    }

    /// Punctuation, which belongs to the part before it.
    mutating func append(_ text: String) { bytes += text.utf8 }

    /// A key or value of `source`, as it is written there.
    mutating func copy(_ node: JSONNode, from source: Source) {
        startPart(at: node, in: source, as: .copied)
        bytes += node.raw
    }

    /// New text that stands for `field`.
    mutating func append(_ text: String, for field: Field) {
        startPart(at: field.node, in: field.source, as: .rewritten)
        append(text)
    }

    private mutating func startPart(at node: JSONNode, in source: Source, as origin: Origin) {
        if source === own {
            parts.append(Part(start: bytes.count, offset: node.range.lowerBound, origin: origin))
        } else {
            parts.append(Part(start: bytes.count, offset: reference.node.range.lowerBound, origin: .builtIn))
        }
    }

    /// Reports in the user's file what was found at `offset` in the merged text.
    func report(_ message: String, key: String, at offset: Int, isWarning: Bool) {
        let part = parts.last { $0.start <= offset } ?? Part(start: 0, offset: 0, origin: .rewritten)
        let note = part.origin == .builtIn ? " This key comes from the built-in descriptor." : ""
        let place = part.origin == .copied ? part.offset + offset - part.start : part.offset
        own.report(message + note, key: key, at: place, isWarning: isWarning)
    }
}
