import Foundation
import SocialSyncTestSupport

extension ScratchFolder {
    /// Runs a script in this folder, with `arguments` as `$0`, `$1` and so on, and returns what it printed.
    @discardableResult
    func shell(_ script: String, _ arguments: String...) throws -> String {
        let process = Process()
        let ended = DispatchSemaphore(value: 0)
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        process.arguments = ["-c", "exec > printed 2>&1; " + script] + arguments
        process.currentDirectoryURL = URL(fileURLWithPath: path)
        process.environment = ["SOCIALSYNC_CONFIG": path + "/config.json", "HOME": path, "PATH": "/usr/bin:/bin"]
        process.terminationHandler = { _ in ended.signal() }
        try process.run()
        ended.wait()
        return try read("printed")
    }
}
