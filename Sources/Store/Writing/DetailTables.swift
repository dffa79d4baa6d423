import SocialSyncRecords
import SocialSyncSupport

/// Writes the media, tags and counts of one kind of record.
struct DetailTables {
    private let kind: Kind
    private let database: Database
    private let owner: String
    private let addMedia, addTag: Statement

    init(_ kind: Kind, in database: Database) throws {
        (self.kind, self.database) = (kind, database)
        owner = kind == .item ? "item_id" : "post_id"
        addMedia = try database.statement("INSERT INTO media (\(owner), type, url, alt) VALUES (?, ?, ?, ?)")
        addTag = try database.statement("INSERT INTO tags (\(owner), tag) VALUES (?, ?)")
    }

    func add(_ details: Details, to id: Int, now: String) throws {
        for media in details.media ?? [] {
            try addMedia.run([.integer(id), SQLValue(media.type), .text(media.url), SQLValue(media.alt)])
        }
        for tag in details.tags ?? [] { try addTag.run([.integer(id), .text(tag)]) }
        for (name, value) in details.counts {
            try database.run(
                """
                INSERT OR REPLACE INTO counts SELECT ?1, ?2, ?3, ?4, ?5 WHERE ?5 IS NOT (
                  SELECT value FROM counts WHERE kind = ?1 AND record_id = ?2 AND name = ?3 ORDER BY day DESC LIMIT 1)
                """, [.text(kind.rawValue), .integer(id), .text(name), .text(String(now.prefix(10))), .real(value)])
        }
    }

    /// A sparse copy clears nothing, and with `onlyFills` it writes only where there is nothing yet.
    func replace(with details: Details, of id: Int, now: String, sparse: Bool, onlyFills: Bool) throws {
        func makeRoom(in table: String, for count: Int?) throws -> Bool {
            guard let count, count > 0 || !sparse else { return false }
            if onlyFills { return try database.int("SELECT 1 FROM \(table) WHERE \(owner) = ?", [.integer(id)]) == nil }
            try database.run("DELETE FROM \(table) WHERE \(owner) = ?", [.integer(id)])
            return true
        }
        var details = details
        if try !makeRoom(in: "media", for: details.media?.count) { details.media = nil }
        if try !makeRoom(in: "tags", for: details.tags?.count) { details.tags = nil }
        if onlyFills { details.counts = [] }
        try add(details, to: id, now: now)
    }
}
