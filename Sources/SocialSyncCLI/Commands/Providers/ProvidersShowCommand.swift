import SocialSync
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncSupport

extension Option {
    fileprivate static let merged = Option(
        "merged", help: "with all that it takes from the built-in one that it extends")
}

extension Command {
    static let providersShow = Command(
        name: "providers show", summary: "print a provider's descriptor", usage: "ID", argumentCount: 1...1,
        options: [.merged],
        details: "A copy in the folder 'providers' beside the config replaces the built-in one.",
        examples: ["providers show example > draft.json", "providers show example --merged"], run: runShow)
}

private func runShow(_ invocation: Invocation) throws -> Int32 {
    let folders = try ConfigFile(invocation).providerFolders()
    let source = try firstFilledListing(invocation.arguments[0], in: folders).source()
    if invocation.has(.merged) {
        let whole = JSONValue(try source.wholeDescriptor().node)
        try Console.print(invocation.has(.json) ? whole.text : whole.indented)
        return 0
    }
    // A descriptor of the user's own may have comments.
    try Console.write(invocation.has(.json) ? JSONValue(source.root().node).text + "\n" : String(utf8: source.text))
    return 0
}

/// In `providers show x > providers/x.json`, the shell makes an empty file before this command starts. That file would
/// hide the very descriptor that is to be copied, so an empty one is passed over.
private func firstFilledListing(_ id: String, in folders: [String]) throws(Failure) -> Catalog.Listing {
    var listing = try Catalog(folders: folders, auth: AuthSchemes.builtIn).requiredListing(id)
    var emptyFiles: [String] = []
    while let path = listing.path, Files.size(path) == 0 {
        emptyFiles.append(path)
        let rest = Catalog(folders: folders, auth: AuthSchemes.builtIn, skipping: emptyFiles)
        guard let hidden = rest.listings.first(where: { $0.id == listing.id }) else {
            throw Failure("\(path) is empty, and there is no other '\(listing.id)'. Restore the file, or remove it.")
        }
        if StandardStream.output.isTerminal { Console.note("warning: \(path) is empty, and hides this descriptor.") }
        listing = hidden
    }
    return listing
}
