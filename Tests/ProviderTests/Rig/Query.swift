/// Queries that name no provider, and so must mean the same for all.
enum Query {
    static let me = "SELECT p.remote_id, p.handle, p.name, p.bio FROM accounts JOIN people p ON p.id = person_id"
    static let counts = "SELECT name, value FROM counts WHERE kind = 'person' ORDER BY name"
    static let timeline = "SELECT role, at, author, text FROM timeline ORDER BY at DESC, text"
    static let keys = "SELECT role, key FROM entries WHERE removed_at IS NULL ORDER BY key"
    static let collection = "SELECT role, type, title, creator, added_at FROM collection ORDER BY added_at DESC, title"
    static let follows = "SELECT role, handle FROM follows WHERE removed_at IS NULL ORDER BY handle"
    static let media = "SELECT DISTINCT type, url, alt FROM media ORDER BY url"
    static let tags = "SELECT DISTINCT tag FROM tags ORDER BY tag"
    static let reposts = """
        SELECT a.handle, p.text, b.handle, o.text FROM posts p JOIN posts o ON o.id = p.repost_of_id
        LEFT JOIN people a ON a.id = p.author_id LEFT JOIN people b ON b.id = o.author_id ORDER BY p.remote_id
        """
    static let quotes = "SELECT p.text, o.text FROM posts p JOIN posts o ON o.id = p.quote_of_id"

    static func post(_ id: String, _ columns: String) -> String {
        "SELECT \(columns) FROM posts WHERE remote_id = '\(id)'"
    }
}
