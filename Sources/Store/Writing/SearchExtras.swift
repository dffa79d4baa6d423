import SocialSyncJSON

/// What a reader sees of a post besides its title and text: a poll, a link card and the descriptions of its media.
enum SearchExtras {
    /// Their column in the index of posts.
    static let column = "extras"

    /// Other attributes are ids, times and flags, which would match words that nobody wrote.
    private static let searchedAttributes = ["poll", "link_title", "link_description", "link"]

    /// The SQL for the descriptions of a post's media, one a line. `post` is the SQL for its id.
    static func descriptions(of post: String) -> String {
        "SELECT group_concat(alt, char(10)) FROM media WHERE post_id = \(post)"
    }

    /// Nil if the post has none.
    static func text(attributes: String?, descriptions: String?) -> String? {
        var lines: [String] = []
        if let attributes, let object = try? JSONNode(parsing: Array(attributes.utf8)) {
            lines = searchedAttributes.compactMap { object[$0] }.flatMap(texts)
        }
        if let descriptions { lines.append(descriptions) }
        return lines.isEmpty ? nil : lines.joined(separator: "\n")
    }

    private static func texts(in node: JSONNode) -> [String] {
        switch node.kind {
        case .array: node.elements.flatMap(texts)
        case .object: node.members.flatMap { texts(in: $0.value) }
        default: node.string.map { [$0] } ?? []
        }
    }
}
