import Foundation
import SocialSyncSupport

/// The built `socialsync`, run as a user would run it.
package final class Binary {
    package struct Outcome: Sendable {
        package let status: Int32
        package let output: String
        package let errors: String
    }

    /// `SOCIALSYNC_BINARY` names another build, such as a released one.
    package static let path =
        ProcessInfo.processInfo.environment["SOCIALSYNC_BINARY"]
        ?? Paths.folder(of: CurrentProcess.executable) + "/socialsync"

    private let process = Process()
    private let input = Pipe()
    private let capture: ScratchFolder
    private let ended = DispatchSemaphore(value: 0)

    /// Starts it in `folder`, which is also its home and holds its `config.json`.
    package init(_ arguments: [String], in folder: ScratchFolder, environment: [String: String] = [:]) throws {
        capture = try ScratchFolder()
        process.executableURL = URL(fileURLWithPath: Self.path)
        process.arguments = arguments
        process.currentDirectoryURL = URL(fileURLWithPath: folder.path)
        let defaults = [
            "HOME": folder.path, "SOCIALSYNC_CONFIG": folder.path + "/config.json", "PATH": "/usr/bin:/bin",
        ]
        process.environment = defaults.merging(environment) { $1 }
        process.standardInput = input
        process.standardOutput = FileHandle(forWritingAtPath: try capture.write("", to: "output"))
        process.standardError = FileHandle(forWritingAtPath: try capture.write("", to: "errors"))
        process.terminationHandler = { [ended] _ in ended.signal() }
        SignalWatch.ignoreWriteSignals()
        try process.run()
    }

    deinit { if process.isRunning { send(SIGKILL) } }

    @discardableResult
    package static func run(
        _ arguments: [String], in folder: ScratchFolder, input: String = "", environment: [String: String] = [:]
    ) throws -> Outcome {
        let binary = try Binary(arguments, in: folder, environment: environment)
        binary.type(input)
        return try binary.finish()
    }

    package func type(_ text: String) { try? input.fileHandleForWriting.write(contentsOf: Data(text.utf8)) }

    package func send(_ signal: Int32) { kill(process.processIdentifier, signal) }

    /// Waits for a whole line of standard output, or of standard error, that starts like this.
    package func line(startingWith start: String, inErrors: Bool = false) throws -> String {
        for _ in 0..<12_000 {
            let wasRunning = process.isRunning
            let lines = try capture.read(inErrors ? "errors" : "output").split(
                separator: "\n", omittingEmptySubsequences: false
            ).dropLast()
            if let line = lines.first(where: { $0.hasPrefix(start) }) { return String(line) }
            guard wasRunning else { break }
            usleep(10_000)
        }
        throw Failure("No line starts with '\(start)'. Errors: \(try capture.read("errors"))")
    }

    /// Closes its input and waits for its end.
    package func finish() throws -> Outcome {
        try? input.fileHandleForWriting.close()
        guard ended.wait(timeout: .now() + 180) == .success else { throw Failure("socialsync did not end.") }
        return Outcome(
            status: process.terminationStatus, output: try capture.read("output"), errors: try capture.read("errors"))
    }
}
