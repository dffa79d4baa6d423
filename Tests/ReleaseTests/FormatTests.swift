import Foundation
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// The formats of users' files: the database, the config and descriptors, and which shard keeps what where.
@Suite struct FormatTests {
    private let site: Site

    init() throws { site = try Site() }

    /// A view's columns are one fact, since a column added to it could make a user's join ambiguous.
    @Test func tablesKeepTheirColumnsAndViewsGainNone() throws {
        try site.configure(accounts: ["wren"])
        try site.output(of: "sync --max-requests 0")
        let facts = try site.folder.rows(
            """
            SELECT trim(printf('table %s: %s %s', t.name, c.name, c.type))
            FROM pragma_table_list t, pragma_table_info(t.name) c
            WHERE t.type IN ('table', 'virtual') AND t.name NOT LIKE 'sqlite%' AND t.name != 'search_edits'
            UNION ALL
            SELECT printf('view %s: %s', t.name, (SELECT group_concat(name, ' ') FROM pragma_table_info(t.name)))
            FROM pragma_table_list t WHERE t.type = 'view'
            UNION ALL SELECT 'application_id: ' || application_id FROM pragma_application_id
            """)
        try Released.expectAll(in: "database", among: facts)
    }

    @Test func migrationsKeepTheirBytes() throws {
        let migrations = Released.checkout + "/migrations"
        let facts = try FileManager.default.contentsOfDirectory(atPath: migrations).map { name in
            let bytes = try Array(Data(contentsOf: URL(filePath: "\(migrations)/\(name)")))
            return "\(Digest.sha256.hash(bytes).hex)  \(name)"
        }
        try Released.expectAll(in: "migrations", among: facts)
    }

    /// `SchemaTests` holds the JSON Schemas to what the reader takes, so they can speak for it here.
    @Test func configsAndDescriptorsKeepTheirKeysAndChoices() throws {
        func facts(in node: JSONNode, of owner: String) -> [String] {
            let owner = node["title"]?.string ?? owner
            var found = (node["enum"]?.elements ?? []).compactMap(\.string).map { "\(owner) = \($0)" }
            for member in node.members where member.name != "properties" { found += facts(in: member.value, of: owner) }
            for element in node.elements { found += facts(in: element, of: owner) }
            for key in node["properties"]?.members ?? [] {
                found += ["\(owner): \(key.name)"] + facts(in: key.value, of: "\(owner): \(key.name)")
            }
            return found
        }
        let schemas = try ["config", "descriptor"].map {
            try JSONNode(file: "\(Released.checkout)/schemas/\($0).schema.json")
        }
        try Released.expectAll(in: "keys", among: schemas.flatMap { facts(in: $0, of: "") })
    }

    /// Configs name a provider's streams, vars and schemes, and stored rows are found again by its ids and keys.
    @Test func builtInProvidersKeepTheirNamesAndKeys() throws {
        var facts: [String] = []
        for provider in try JSONNode(text: site.output(of: "providers list --json")).elements
        where provider["file"]?.string == nil {
            let id = try #require(provider["id"]?.string)
            for list in ["auth", "streams"] {
                facts += (provider[list]?.elements ?? []).compactMap(\.string).map { "\(id) \(list): \($0)" }
            }
            let descriptor = try JSONNode(text: site.output(of: "providers show \(id) --json"))
            facts += (descriptor["vars"]?.members ?? []).map { "\(id) vars: \($0.name)" }
            facts.append("\(id) network: \(descriptor["network"]?.string ?? id)")
            let keyPaths = #/^\$\.(shapes\.[^.]+\.(id|type)|streams\.[^.]+\.entry\.key)\b/#
            for leaf in descriptor.leaves() where leaf.path.contains(keyPaths) && !leaf.path.hasSuffix(".description") {
                facts.append("\(id) \(leaf.path): \(leaf.value.text ?? "null")")
            }
        }
        try Released.expectAll(in: "providers", among: facts)
    }

    @Test func accountsStayInTheirShards() throws {
        let names =
            (1...24).map { "user\($0)" } + ["a", "Wren", "wren", "zoë", "東京", "a-rather.long_name-of-many-bytes"]
        try site.configure(accounts: names)
        var facts: [String] = []
        for count in [2, 3, 7] {
            for index in 0..<count {
                let streams =
                    try JSONNode(text: site.output(of: "status --json --shard \(index)/\(count)"))["streams"]?.elements
                    ?? []
                let accounts = Set(streams.compactMap { $0["account"]?.string })
                facts.append("\(index)/\(count): \(accounts.sorted().joined(separator: " "))")
            }
        }
        try Released.expectAll(in: "shards", among: facts)
    }

    @Test func filesKeepTheirNames() throws {
        var facts: [String] = []
        for database in ["social.db", "my.archive.sqlite", "bare", ".hidden", "v1.2/bare", "dot."] {
            for shard in ["", " --shard 0/1"] {
                let place = "files-\(facts.count)"
                try site.folder.write("", to: "\(place)/v1.2/.keep")
                try site.configure(accounts: ["wren"], database: "\(place)/\(database)")
                try site.output(of: "sync" + shard)
                let names = try FileManager.default.subpathsOfDirectory(atPath: "\(site.folder.path)/\(place)")
                let made = names.filter { !$0.contains(#/(-wal|-shm|\.keep|^v1\.2)$/#) }
                facts += made.map { "\(database)\(shard): \($0)" }
                try #require(!made.isEmpty)
            }
        }
        try Released.expectAll(in: "files", among: facts)
    }
}
