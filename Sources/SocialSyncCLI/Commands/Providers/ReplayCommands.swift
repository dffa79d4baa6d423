import SocialSync
import SocialSyncAuthoring
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncSupport

/// `providers test --replay` and `--record`.
enum ReplayCommands {
    /// Few, since a provider may bill for each record.
    private static let recordedRequests = 10

    static func replay(_ path: String, of descriptor: Descriptor, _ invocation: Invocation) throws -> Int32 {
        let results = try ReplayResult.all(at: path, of: descriptor)
        let unexercised = results.unexercisedStreams(of: descriptor)
        let failures = results.count { !$0.problems.isEmpty }
        if invocation.has(.json) {
            let report: JSONValue = [
                "replays": .array(results.map(\.json)), "unexercised": .array(unexercised.map(JSONValue.string)),
            ]
            try Console.print(report.text)
        } else {
            for result in results { try tell(result, isQuiet: invocation.has(.quiet)) }
            if !invocation.has(.quiet) {
                try Console.print("\(results.count - failures) passed, \(failures) failed.")
                if failures == 0, !unexercised.isEmpty {
                    try Console.print("Not exercised: \(unexercised.joined(separator: ", "))".printable)
                }
            }
        }
        guard results.allSatisfy(\.isValid) else { return 2 }
        return failures == 0 ? 0 : 1
    }

    private static func tell(_ result: ReplayResult, isQuiet: Bool) throws {
        for problem in result.problems { Console.note(problem.description) }
        guard result.problems.isEmpty, !isQuiet else { return }
        try Console.print("\(result.file): ok, \(result.requests.counting("request"))".printable)
    }

    static func record(to path: String, account: Account, from source: Source, engine: Engine, _ invocation: Invocation)
        throws -> Int32
    {
        guard !Files.exists(path) else { throw Failure("\(path) exists already. Remove it, or name another file.") }
        let stream = invocation.arguments.dropFirst().first
        let names = Set(account.streams.map(\.name) + account.descriptor.streams.map(\.name)).sorted()
        if let stream, names.spelling(of: stream) == nil {
            throw Failure("\(account.descriptor.id) has no stream '\(stream)'. \(names.suggestion(for: stream))")
        }
        // Opened first, so that a path that cannot be written costs no request.
        let draft = try DraftFile(path)
        let config = try ConfigFile(invocation).source().root()
        guard let settings = config["accounts"]?[account.name]?.node else {
            throw Failure("The account '\(account.name)' has just left the config.")
        }
        let descriptor = try source.wholeDescriptor().node
        let mostRequests = try invocation.count(.maxRequests) ?? recordedRequests
        let recording = try fetching(for: account, label: account.name) {
            try Recording(
                of: account, settings: settings, descriptor: descriptor, stream: stream,
                mostRequests: mostRequests, live: engine)
        }
        try draft.append(recording.text.bytes)
        try draft.finish()
        if invocation.has(.json) {
            let report: JSONValue = [
                "file": .string(path), "requests": JSONValue(recording.requests),
                "errors": .array(recording.errors.map(JSONValue.string)),
            ]
            try Console.print(report.text)
        } else {
            for error in recording.errors { Console.note("warning: \(error)".printable) }
            let done = "Wrote \(path), with \(recording.requests.counting("request"))."
            if !invocation.has(.quiet) {
                try Console.print("\(done) It holds your data: read it before you share it.".printable)
            }
        }
        let check = try ReplayResult(playing: Source(file: path, bytes: recording.text.bytes), of: account.descriptor)
        guard check.problems.isEmpty else {
            try tell(check, isQuiet: true)
            throw CommandError("\(path) does not replay as it is. Mend it by hand, as above.", status: 1)
        }
        return 0
    }
}

extension ReplayResult {
    fileprivate var json: JSONValue {
        [
            "file": .string(file), "passed": .bool(problems.isEmpty), "requests": JSONValue(requests),
            "problems": .array(problems.map(\.json)),
        ]
    }
}
