import Foundation
import PackagePlugin

/// Compiles `migrations/` and `providers/` into the `Embedded` target.
@main struct EmbedPlugin: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
        // SwiftPM caches this command. It notices added and deleted files only because the target links to the folders.
        let inputs = try [("migrations", ".sql"), ("providers", ".json")].flatMap { name, ending in
            let folder = target.directoryURL.appending(path: name)
            return try FileManager.default.contentsOfDirectory(atPath: folder.path)
                .filter { $0.hasSuffix(ending) }.sorted().map { folder.appending(path: $0) }
        }
        let output = context.pluginWorkDirectoryURL.appending(path: "EmbeddedFiles.swift")
        return [
            .buildCommand(
                displayName: "Embedding migrations and providers",
                executable: try context.tool(named: "SocialSyncEmbedTool").url,
                arguments: [output.path] + inputs.map(\.path), inputFiles: inputs, outputFiles: [output])
        ]
    }
}
