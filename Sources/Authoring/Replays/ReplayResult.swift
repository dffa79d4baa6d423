import SocialSync
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport

/// What came of one replay file.
package struct ReplayResult: Sendable {
    package let file: String
    /// The file's mistakes if it is not valid, and else how the syncs differed from it.
    package private(set) var problems: [Problem] = []
    package private(set) var isValid = true
    package private(set) var requests = 0
    /// The descriptor's streams that brought a record. None if the replay has failed.
    package private(set) var exercised: Set<String> = []

    /// Plays the file at `path`, or each JSON file in the folder there.
    package static func all(at path: String, of descriptor: Descriptor) throws -> [ReplayResult] {
        var files = [path]
        if Files.isFolder(path) {
            let folder = path.hasSuffix("/") ? path : path + "/"
            let names = Files.names(in: path).filter { $0.lowercased().hasSuffix(".json") && !$0.hasPrefix(".") }
            files = names.map { folder + $0 }
        }
        guard !files.isEmpty else { throw Failure("There is no .json file in \(path). Name a folder of replays.") }
        return try files.map { file in
            let bytes: [UInt8]
            do { bytes = try Files.read(file) } catch { throw Failure("\(error)") }
            return try ReplayResult(playing: Source(file: file, bytes: bytes), of: descriptor)
        }
    }

    package init(playing source: Source, of descriptor: Descriptor) throws {
        file = source.file
        do {
            try play(Replay(source, of: descriptor))
        } catch let error as InvalidFile {
            isValid = false
            problems = error.problems
        }
        if !problems.isEmpty { exercised = [] }
    }

    private mutating func play(_ replay: Replay) throws {
        let clock = VirtualClock(now: replay.start)
        let sandbox = try Sandbox(account: replay.account, clock: clock)
        for run in replay.runs where problems.isEmpty {
            clock.advance(by: run.delay)
            let player = ExchangePlayer(run.exchanges, always: replay.always)
            let outcome = try sandbox.sync(run.options, over: player)
            // Other requests bring other rows, so those are compared only once the requests are right.
            if !player.reportDifferences(in: run.field, errors: outcome.report.streams.compactMap(\.error)) {
                try run.expected.reportDifferences(from: outcome, in: sandbox, run: run.field)
            }
            problems = replay.source.problems
            count(outcome.report, of: replay.account)
        }
    }

    private mutating func count(_ report: SyncReport, of account: Account) {
        let streams = account.streams + [account.identity].compactMap(\.self)
        for ran in report.streams {
            requests += ran.requests
            guard ran.records > ran.rejected, let stream = streams.first(where: { $0.name == ran.stream }) else {
                continue
            }
            exercised.insert(stream.definition.name)
        }
    }
}

extension [ReplayResult] {
    /// The descriptor's streams that brought a record in none of these.
    package func unexercisedStreams(of descriptor: Descriptor) -> [String] {
        descriptor.streams.map(\.name).filter { name in !contains { $0.exercised.contains(name) } }
    }
}
