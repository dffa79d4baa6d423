import SocialSyncStore
import SocialSyncSupport

extension Command {
    static let export = Command(
        name: "export", summary: "write out the timeline, the collection or follows",
        usage: "timeline|collection|follows",
        argumentCount: 1...1, options: [.account, .since, .until, .format(default: .csv), .output],
        details: "Rows come newest first, removed ones too. An --output that ends in .json or .jsonl sets the format.",
        examples: [
            "export timeline --since 2026 --output posts.csv", "export collection --account vinyl --format jsonl",
            "export follows --since 30d --format table",
        ]
    ) { invocation in
        let export: Export = try invocation.argument(naming: "export")
        let file = invocation.value(.output)?.lowercased() ?? ""
        let format = try RowFormat(
            invocation, default: [.json, .jsonl].first { file.hasSuffix(".\($0.rawValue)") } ?? .csv)
        let archive = try ArchiveReader(ConfigLoader(invocation))
        let (sql, values) = export.statement(for: try Filter(invocation, in: archive))
        try Destination(invocation, config: archive.config).write(
            ReadOnlyQuery(sql, in: archive.store.database), with: values, as: format)
        return 0
    }
}
