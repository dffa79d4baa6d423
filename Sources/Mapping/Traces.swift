import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncSupport

/// Looks in JSON for text that some unknown mapping may have made of it.
extension JSONNode {
    /// Anything shorter turns up in other text by chance.
    private static let shortestPart = 4

    /// Whether some one value is that very text.
    func hasValue(_ text: String) -> Bool { contains { $0 == text } }

    /// Whether the text could have been cut from a value, or put together from several.
    func hasTrace(of text: String) -> Bool {
        contains { value in
            if value == text { return true }
            guard min(value.utf8.count, text.utf8.count) >= Self.shortestPart else { return false }
            return value.contains(text) || text.contains(value)
        }
    }

    private func contains(where matches: (String) -> Bool) -> Bool {
        selfAndDescendants.contains { node in
            guard let text = node.text else { return false }
            return [text, text.trimmed, htmlToText(text), decodingEntities(text)].contains(where: matches)
        }
    }
}
