import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncSupport

extension Command {
    static let providersList = Command(
        name: "providers list", summary: "list the providers, built in and your own",
        details: "The first auth scheme is the default. A stream in brackets runs only if an account lists it.",
        examples: ["providers list", "providers list --json"], run: runList)
}

private func runList(_ invocation: Invocation) throws -> Int32 {
    let catalog = try ConfigFile(invocation).catalog()
    var table = TextTable(headers: ["ID", "NAME", "AUTH", "STREAMS"])
    var objects: [JSONValue] = []
    var notes: [String] = []
    for listing in catalog.listings {
        var descriptor: Descriptor?
        var problem: String?
        do { descriptor = try catalog.descriptor(listing.id) } catch { problem = error.problems.first?.description }
        let auth = descriptor?.auth.map(\.name) ?? []
        let streams = descriptor?.streams ?? []
        objects.append([
            "id": .string(listing.id), "name": JSONValue(descriptor?.name), "file": JSONValue(listing.path),
            "auth": .array(auth.map(JSONValue.string)), "streams": .array(streams.map { .string($0.name) }),
            "default_streams": .array(streams.filter(\.isDefault).map { .string($0.name) }),
            "error": JSONValue(problem),
        ])
        guard let descriptor else {
            table.add([.init(listing.id), .init("broken", style: .red)])
            notes.append("\(listing.id) is broken: \(problem ?? "")")
            continue
        }
        table.add([
            .init(listing.id), .init(descriptor.name), .init(auth.joined(separator: ", ").nonEmpty ?? "none"),
            .init(streams.map { $0.isDefault ? $0.name : "[\($0.name)]" }.joined(separator: " ")),
        ])
        if let path = listing.path { notes.append("\(listing.id) is read from \(path)") }
    }
    guard !invocation.has(.json) else {
        try Console.print(JSONValue.array(objects).text)
        return 0
    }
    try table.print()
    for note in notes { try Console.print(note.printable) }
    return 0
}
