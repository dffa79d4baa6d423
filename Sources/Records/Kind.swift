/// What a record is, and so which table and columns hold it.
package enum Kind: String, CaseIterable, Sendable {
    case person, post, item

    package var table: String {
        switch self {
        case .person: "people"
        case .post: "posts"
        case .item: "items"
        }
    }

    /// The columns that a shape may map.
    package var columns: [Column] {
        switch self {
        case .person: Self.personColumns
        case .post: Self.postColumns
        case .item: Self.itemColumns
        }
    }

    private static let common = [Column("created_at", .time), Column("url", .url), Column("attributes", .object)]

    private static let personColumns =
        common + [
            Column("handle", .prose), Column("name", .prose), Column("bio", .prose), Column("avatar_url", .url),
            Column("location", .text), Column("follower_count", .integer), Column("following_count", .integer),
        ]

    private static let postColumns =
        common + [
            Column("author", .reference(.person)), Column("title", .prose), Column("text", .prose),
            Column("lang", .text), Column("visibility", .text), Column("reply_to_remote_id", .text),
            Column("repost_of", .reference(.post)), Column("quote_of", .reference(.post)),
            Column("like_count", .integer), Column("repost_count", .integer), Column("reply_count", .integer),
        ]

    private static let itemColumns =
        common + [
            Column("title", .prose), Column("creator", .prose), Column("description", .prose),
            Column("image_url", .url),
        ]
}

package struct Column: Sendable {
    package enum Content: Equatable, Sendable {
        case text, url, time, integer, object
        /// Text whose earlier versions are kept in `revisions`.
        case prose
        case reference(Kind)
    }

    /// The key in a shape.
    package let key: String
    /// The name in the table.
    package let name: String
    package let content: Content

    /// It points at the row of another record.
    package var isLink: Bool { if case .reference = content { true } else { false } }

    init(_ key: String, _ content: Content) {
        self.key = key
        self.content = content
        name = if case .reference = content { key + "_id" } else { key }
    }
}
