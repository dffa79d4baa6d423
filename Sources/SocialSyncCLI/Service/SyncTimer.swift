import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport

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

    func files(for manager: Manager) throws(Failure) -> [File] {
        switch manager {
        case .cron: [("\(name).cron", "\(try cronTimes()) \(words.map(\.quotedForCron).joined(separator: " "))\n")]
        case .systemd: [("\(name).service", systemdService), ("\(name).timer", systemdTimer)]
        case .launchd: [("local.\(name).plist", propertyList)]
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
        case _ where minutes % 60 == 0 && 1440 % minutes == 0: return "0 */\(minutes / 60) * * *"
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
        OnUnitActiveSec=\(minutes)min
        AccuracySec=5s

        [Install]
        WantedBy=timers.target

        """
    }

    private var propertyList: String {
        let strings = words.map {
            "    <string>\($0.replacing(scalars: ["&": "&amp;", "<": "&lt;", ">": "&gt;"]))</string>"
        }
        return """
            <?xml version="1.0" encoding="UTF-8"?>
            <!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
            <plist version="1.0">
            <dict>
              <key>Label</key>
              <string>local.\(name)</string>
              <key>ProgramArguments</key>
              <array>
            \(strings.joined(separator: "\n"))
              </array>
              <key>StartInterval</key>
              <integer>\(minutes * 60)</integer>
              <key>RunAtLoad</key>
              <true/>
            </dict>
            </plist>

            """
    }
}
