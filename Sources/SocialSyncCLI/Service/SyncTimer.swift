import SocialSyncConfiguration
import SocialSyncSupport

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A timer that runs `sync`, in the words of each service manager.
struct SyncTimer {
    enum Manager: String, CaseIterable { case cron, systemd, launchd }

    typealias File = (name: String, text: String)

    private let name: String
    private let words: [String]
    private let minutes: Int

    init(program: String, config: String, shard: Shard?, every: Duration) throws(Failure) {
        name = Product.name + (shard.map { "-\($0.index)" } ?? "")
        words = [program, "sync", "--config", config] + (shard.map { ["--shard", $0.description] } ?? [])
        minutes = every.milliseconds / 60_000
        guard minutes > 0, every == .minutes(minutes) else {
            throw Failure("--every takes whole minutes, such as 5m or 1h. For less, use '\(Product.name) run'.")
        }
        if let path = words.first(where: { $0.printable != $0 }) {
            throw Failure("A timer cannot name '\(path)', which holds a control character. Rename it.")
        }
    }

    func files(for manager: Manager) throws -> [File] {
        switch manager {
        case .cron: [("\(name).cron", "\(try cronTimes()) \(words.map(\.quotedForCron).joined(separator: " "))\n")]
        case .systemd: [("\(name).service", systemdService), ("\(name).timer", systemdTimer)]
        case .launchd: [("local.\(name).plist", try propertyList())]
        }
    }

    /// `folder` is where the files have been written, if anywhere.
    func nextStep(for manager: Manager, folder: String?) -> String {
        switch (manager, folder) {
        case (.cron, nil): "Add that line with 'crontab -e'."
        case (.cron, let folder?): "Add the line in \(folder)/\(name).cron with 'crontab -e'."
        case (.systemd, nil): "To save these units, add --dir ~/.config/systemd/user."
        case (.systemd, _): "Start it with: systemctl --user enable --now \(name).timer"
        case (.launchd, nil): "To save this agent, add --dir ~/Library/LaunchAgents."
        case (.launchd, let folder?):
            "Start it with: launchctl bootstrap gui/$(id -u) \("\(folder)/local.\(name).plist".quotedForShell)"
        }
    }

    /// Cron counts afresh in each hour and day, so only a step that divides one is even.
    private func cronTimes() throws(Failure) -> String {
        switch minutes {
        case 1: return "* * * * *"
        case ..<60 where 60 % minutes == 0: return "*/\(minutes) * * * *"
        case 60: return "0 * * * *"
        case 1440: return "0 0 * * *"
        case _ where evenHours != nil: return "0 */\(minutes / 60) * * *"
        default: throw Failure("For cron, --every must divide an hour or a day evenly, such as 5m, 20m or 6h.")
        }
    }

    private var systemdService: String {
        // systemd refuses quotes and backslashes in a program's own path, and reads its dollar signs differently.
        let isPlain = words.prefix(1).joined().unicodeScalars.allSatisfy { !"\"'\\$".unicodeScalars.contains($0) }
        let command = (isPlain ? [] : ["/bin/sh", "-c", #"exec "$0" "$@""#]) + words
        return """
            [Unit]
            Description=Sync social accounts into SQLite

            [Service]
            Type=oneshot
            ExecStart=\(command.map(\.quotedForSystemd).joined(separator: " "))

            """
    }

    private var systemdTimer: String {
        """
        [Unit]
        Description=Run \(name).service every \(minutes.counting("minute"))

        [Timer]
        OnActiveSec=10s
        \(systemdRepetition)
        AccuracySec=5s

        [Install]
        WantedBy=timers.target

        """
    }

    /// `OnUnitActiveSec` does not count a suspend, so on a laptop `1d` could take a week. The calendar does count it,
    /// but can say only steps that divide a day. Below an hour the delay is too short to matter.
    private var systemdRepetition: String {
        guard let hours = evenHours else { return "OnUnitActiveSec=\(minutes)min" }
        return hours == 24 ? "OnCalendar=daily" : "OnCalendar=0/\(hours):00"
    }

    /// The step, if it is whole hours that divide a day.
    private var evenHours: Int? { minutes % 60 == 0 && 1440 % minutes == 0 ? minutes / 60 : nil }

    private func propertyList() throws -> String {
        let agent = LaunchAgent(
            label: "local.\(name)", arguments: words, seconds: minutes * 60,
            errorLog: Paths.absolute("~/Library/Logs/\(name).log"))
        let encoder = PropertyListEncoder()
        encoder.outputFormat = .xml
        return String(utf8: try encoder.encode(agent))
    }
}

/// The keys of launchd.plist(5).
private struct LaunchAgent: Encodable {
    enum CodingKeys: String, CodingKey {
        case label = "Label"
        case arguments = "ProgramArguments"
        case seconds = "StartInterval"
        case runsAtLoad = "RunAtLoad"
        case errorLog = "StandardErrorPath"
    }

    let label: String
    let arguments: [String]
    let seconds: Int
    let runsAtLoad = true
    /// Cron mails errors and systemd keeps them in its journal, but launchd drops them unless it is given a file.
    let errorLog: String
}
