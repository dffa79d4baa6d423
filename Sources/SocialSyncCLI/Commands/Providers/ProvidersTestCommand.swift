import SocialSync
import SocialSyncAuthoring
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport

extension Option {
    fileprivate static let fetchAs = Option("account", "NAME", help: "fetch one page as this account of the config")
}

extension Command {
    static let providersTest = Command(
        name: "providers test", summary: "show what a stream makes of one reply", usage: "FILE STREAM",
        argumentCount: 2...2, options: [.reply, .fetchAs, .variable],
        details: """
            It shows the rows, the rejects, the keys that never matched and the next request, and stores no records. \
            FILE may also be a provider's id. The exit status is 1 if a sync could not go on from this reply.
            """,
        examples: [
            "providers test example.json notes --reply sample.json", "providers test example.json notes --account mine",
        ], run: runTest)
}

private func runTest(_ invocation: Invocation) throws -> Int32 {
    guard invocation.has(.reply) != invocation.has(.fetchAs) else {
        throw Failure("Give either --reply FILE, to read a saved reply, or --account NAME, to fetch one.")
    }
    let file = invocation.arguments[0]
    let streamName = invocation.arguments[1]
    let isFile = file.contains("/") || file.hasSuffix(".json") || (Files.exists(file) && !Files.isFolder(file))
    let listing = try isFile ? Catalog.listing(path: file) : ConfigFile(invocation).catalog().requiredListing(file)
    let descriptor = try Descriptor.read(listing.source(), auth: AuthSchemes.builtIn)
    let settings = try invocation.values(.variable).map { try VariableSetting($0, for: descriptor) }
    let vars = Dictionary(settings.map { ($0.variable.name, $0.variable.cleaned($0.value)) }) { _, last in last }
    func stream(of account: Account) throws(Failure) -> Stream {
        let names = account.descriptor.streams.map(\.name)
        guard let definition = names.spelling(of: streamName).flatMap(account.descriptor.stream(named:)) else {
            throw Failure("\(descriptor.id) has no stream '\(streamName)'. \(names.suggestion(for: streamName))")
        }
        let stream = account.stream(definition, vars: vars)
        if let name = definition.names.sorted().first(where: { $0.hasPrefix("vars.") && stream.variables[$0] == nil }) {
            throw Failure("'\(definition.name)' needs {\(name)}. Give it with --var.")
        }
        return stream
    }

    let preview: Preview
    if let path = invocation.value(.reply) {
        let catalog = Catalog(folders: [], auth: AuthSchemes.builtIn, preferring: listing)
        let account = try Account.imaginary(of: descriptor, vars: vars, catalog: catalog)
        preview = try Preview(stream(of: account), of: account, reply: Response(savedAt: path), now: SystemClock().now)
    } else {
        let config = try Config.read(ConfigFile(invocation).source(), auth: AuthSchemes.builtIn, preferring: listing)
        let account = try config.account(named: invocation.value(.fetchAs) ?? "")
        guard account.descriptor.id == descriptor.id else {
            throw Failure("'\(account.name)' is an account of \(account.descriptor.id), not of \(descriptor.id).")
        }
        let engine = Engine(config: config, observer: EventLog(invocation).note)
        preview = try fetch(stream(of: account), of: account, engine: engine)
    }
    if invocation.has(.json) { try Console.print(preview.json.text) } else { try preview.print() }
    if let fault = preview.fault { throw CommandError("\(descriptor.id)/\(streamName): \(fault)", status: 1) }
    return 0
}

private func fetch(_ stream: Stream, of account: Account, engine: Engine) throws(CommandError) -> Preview {
    do {
        return try engine.preview(stream, of: account)
    } catch AuthError.needsLogin(let cause) {
        let advice = "Run '\(Product.name) login \(account.name)'."
        throw CommandError("\(account.name): " + cause.followed(by: advice), status: 3)
    } catch {
        throw CommandError("\(account.name)/\(stream.name): \(error)", status: 1)
    }
}
