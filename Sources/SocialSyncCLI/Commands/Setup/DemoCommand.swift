import Dispatch
import SocialSync
import SocialSyncConfiguration
import SocialSyncDemoProviders
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncStore
import SocialSyncSupport

extension Option {
    fileprivate static let folder = Option("dir", "DIR", help: "where to put the files (default: ./socialsync-demo)")
    fileprivate static let serve = Option(
        "serve", help: "keep the sandbox running, and print the commands to try on it yourself")
}

extension Command {
    static let demo = Command(
        name: "demo", summary: "log in, sync, import and query a sandbox of invented data", options: [.folder, .serve],
        details: "It needs no keys and no network, and touches neither your config nor your database.",
        examples: ["demo", "demo --dir out", "demo --serve"], run: runDemo)
}

private typealias Served = [(account: DemoAccount, origin: String)]

private let tour = [
    "SELECT at, author, substr(text, 1, 50) AS text FROM timeline WHERE role = 'home' ORDER BY at DESC LIMIT 5",
    "SELECT added_at, creator, title FROM collection WHERE stream = 'collection' ORDER BY added_at DESC LIMIT 5",
    "SELECT network, role, count(*) AS people FROM follows GROUP BY network, role",
]

private func runDemo(_ invocation: Invocation) throws -> Int32 {
    guard invocation.value(.folder) != "" else { throw Failure("--dir needs the name of a folder.") }
    let folder = DemoFolder(path: Paths.absolute(invocation.value(.folder) ?? "socialsync-demo"))
    let accounts = DemoAccount.all(clock: SystemClock())
    let servers = try accounts.map { try $0.standIn.serve() }
    defer { for server in servers { server.stop() } }
    let served = zip(accounts, servers).map { (account: $0, origin: $1.origin) }
    return try invocation.has(.serve) ? serve(served, in: folder, invocation) : show(served, in: folder, invocation)
}

private func show(_ served: Served, in folder: DemoFolder, _ invocation: Invocation) throws -> Int32 {
    let isTelling = !invocation.has(.json) && !invocation.has(.quiet)
    func tell(_ line: String = "") throws { if isTelling { try Console.print(line.printable) } }
    try folder.prepare(served)
    let config = try Config.load(path: folder.configPath, auth: AuthSchemes.builtIn)
    let engine = Engine(config: config, observer: EventLog(invocation).note)
    try tell("All the data here is invented. It comes from a sandbox on this machine, over real HTTP.")
    try tell()
    for account in engine.config.accounts {
        let options = LoginOptions(timeout: .seconds(30))
        let person = try engine.performLogin(of: account, options: options, prompter: SandboxVisitor())
        let who = person?.handle ?? person?.name ?? ""
        try tell("\(account.name): logged in as \(who), by \(account.scheme?.name ?? "")")
    }
    try tell("Syncing, at the pace that each provider asks for…")
    let report = try engine.performSync()
    for stream in report.streams { stream.error.map { Console.note("\(stream.name): \($0)") } }
    let added = report.total(\.added)
    let requests = report.total(\.requests)
    try tell("\(added) entries from \(report.streams.count.counting("stream")), in \(requests.counting("request")).")
    try tell("\(report.media.kept.counting("picture")) kept in \(config.mediaRoot), equal ones only once.")
    var imported = 0
    for (account, _) in served where !account.export.isEmpty {
        let streams = try importExport(of: account, in: folder, config: config).streams
        let new = streams.reduce(0) { $0 + $1.added }
        let known = streams.reduce(0) { $0 + $1.known }
        try tell("\(account.name): imported an export. It added \(new) entries, and the sync had \(known) already.")
        imported += new
    }
    if isTelling, let database = try Store.reading(path: engine.config.database)?.database {
        for sql in tour {
            try Console.print("\n" + TextStyle.cyan.apply(to: sql, if: StandardStream.output.usesColor))
            try Destination.standardOutput.write(ReadOnlyQuery(sql, in: database), with: [], as: .table)
        }
    }
    try tell()
    try tell("Read it:        \(Product.name) browse --database \(engine.config.database.quotedForShell)")
    try tell("Ask your own:   sqlite3 \(engine.config.database.quotedForShell)")
    try tell("Try each step:  \(Product.name) demo --serve")
    try tell("Then for real:  \(Product.name) providers list")
    if invocation.has(.json) {
        let result: JSONValue = [
            "config": .string(folder.configPath), "database": .string(engine.config.database),
            "added": JSONValue(added + imported), "imported": JSONValue(imported), "requests": JSONValue(requests),
            "media": report.media.json,
        ]
        try Console.print(result.text)
    }
    return report.exitStatus
}

private func importExport(of demo: DemoAccount, in folder: DemoFolder, config: Config) throws -> ImportReport {
    let account = try config.account(named: demo.name)
    let job = try Import(paths: [folder.writeExport(demo.export)], among: [account.descriptor])
    let report = try job.perform(into: account, of: config, now: SystemClock().now, patience: CommandError.lockPatience)
    guard let report else { throw CommandError.lockedOut(of: config.database) }
    return report
}

private func serve(_ served: Served, in folder: DemoFolder, _ invocation: Invocation) throws -> Int32 {
    let stopped = DispatchSemaphore(value: 0)
    let watch = SignalWatch([.interrupt, .terminate]) { _ in stopped.signal() }
    defer { withExtendedLifetime(watch) {} }
    let practice = try PracticeStandIn(clock: SystemClock()).serve()
    defer { practice.stop() }
    let program = CommandLine.arguments.first == Product.name ? Product.name : CurrentProcess.executable.quotedForShell
    let setUp = served.flatMap { account, origin in
        [
            "printf '%s\\n' \(account.secrets.map(\.value.quotedForShell).joined(separator: " ")) | "
                + "\(program) add \(account.provider) --origin \(origin)",
            "\(program) login \(account.provider)",
        ]
    }
    let commands =
        ["export SOCIALSYNC_CONFIG=\(folder.rehearsalConfigPath.quotedForShell)"] + setUp + [
            "\(program) sync", "\(program) status",
            "\(program) query \"SELECT at, author, text FROM timeline ORDER BY at DESC LIMIT 10\"",
        ]
    if invocation.has(.json) {
        let result: JSONValue = [
            "commands": .array(commands.map(JSONValue.string)), "practice_api": .string(practice.origin),
        ]
        try Console.print(result.text)
    } else {
        try Console.print(
            """
            The sandbox is running. Its keys and data are invented. In another terminal, run these one at a time:

            \(commands.map { "  " + $0.printable }.joined(separator: "\n"))

            Each login prints an address. Open it in a browser or with 'curl -L', and the sandbox approves at once.
            Afterwards, '\(program.printable) browse' shows what was synced.

            The tutorial on writing a descriptor uses this practice service:

              export API=\(practice.origin)

            Press Ctrl-C here when you are done.
            """)
    }
    stopped.wait()
    return 0
}

/// Approves each login, as a person at a browser would.
private struct SandboxVisitor: LoginPrompter {
    let isInteractive = false

    func show(_ address: WebAddress) {
        do { try Browser.visit(address.description) } catch { Console.note(error.description) }
    }

    func say(_ message: String) {}

    func ask(_ question: String, hidden: Bool) -> String? { nil }
}
