import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncSupport

private let every = Option("every", "DURATION", help: "how often to look for what is due (default: 5m)")
private let folder = Option("dir", "DIR", help: "write the files into this folder, and do not print them")

extension Command {
    static let schedule = Command(
        name: "schedule", summary: "print a timer that runs sync",
        usage: SyncTimer.Manager.allCases.map(\.rawValue).joined(separator: "|"), argumentCount: 1...1,
        options: [every, folder],
        details: "Paths are absolute. Nothing is started: the step that does so is printed on standard error.",
        examples: ["schedule cron", "schedule systemd --dir ~/.config/systemd/user", "schedule launchd --every 15m"],
        run: runSchedule)
}

private func runSchedule(_ invocation: Invocation) throws -> Int32 {
    let manager: SyncTimer.Manager = try invocation.argument(naming: "timer")
    let config = try ConfigLoader(invocation).load()
    let timer = try SyncTimer(
        program: CurrentProcess.executableAsInvoked, config: config.path, shard: config.shard,
        every: invocation.duration(every) ?? .minutes(5))
    let files = try timer.files(for: manager)
    let folder = invocation.value(folder).map { Paths.absolute($0) }
    if let folder {
        try Files.createFolder(folder)
        for file in files { try Files.write(file.text.bytes, to: "\(folder)/\(file.name)") }
    }
    if invocation.has(.json) {
        let members = files.map { ["name": .string($0.name), "text": .string($0.text)] as JSONValue }
        try Console.print((["files": .array(members)] as JSONValue).text)
    } else if folder == nil {
        try Console.write(files.map { (files.count > 1 ? "# \($0.name)\n" : "") + $0.text }.joined(separator: "\n"))
    }
    guard !invocation.has(.quiet) else { return 0 }
    for account in config.accounts {
        for warning in account.timerWarnings { Console.note("\(account.name): warning: \(warning)") }
    }
    if StandardStream.output.isTerminal || folder != nil { Console.note(timer.nextStep(for: manager, folder: folder)) }
    return 0
}

extension Account {
    /// A timer starts with next to no environment, and a short `PATH`.
    fileprivate var timerWarnings: [String] {
        func warning(running command: [String], as role: String) -> String? {
            guard let name = command.first, !name.contains("/"),
                !["/usr/bin", "/bin"].contains(where: { Files.exists("\($0)/\(name)") })
            else { return nil }
            return "\(role) runs '\(name)', which a timer may not find. Give its full path."
        }
        let ofSecrets = secrets.sorted { $0.key < $1.key }.compactMap { name, source in
            switch source {
            case .environment(let variable):
                "the secret '\(name)' comes from $\(variable), which a timer will not have. "
                    + "Set it in the timer, or use {\"file\": PATH}."
            case .command(let command): warning(running: command, as: "the secret '\(name)'")
            case .literal, .file: nil
            }
        }
        guard case .command(let command) = auth, let own = warning(running: command, as: "its auth") else {
            return ofSecrets
        }
        return ofSecrets + [own]
    }
}
