import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncStore
import SocialSyncSupport

extension Option {
    static let output = Option("output", "FILE", help: "write this file, private to you, in place of standard output")
}

/// Where a result goes: standard output, or a file that is replaced only once the result is whole.
struct Destination {
    static var standardOutput: Destination { Destination(file: nil) }

    private let file: DraftFile?

    var terminal: StandardStream? { file == nil && StandardStream.output.isTerminal ? .output : nil }

    func write(_ text: String) throws(SystemError) {
        if let file { try file.append(text.bytes) } else { try Console.write(text) }
    }

    func finish() throws(SystemError) { try file?.finish() }

    func write(_ query: ReadOnlyQuery, with values: [SQLValue], as format: RowFormat) throws {
        var writer = RowWriter(format, columns: query.columns, to: self)
        try query.forEachRow(values) { try writer.add($0) }
        try writer.finish()
        try finish()
    }
}

extension Destination {
    init(_ invocation: Invocation, config: Config) throws(Failure) {
        guard let typed = invocation.value(.output), typed != "-" else {
            self = .standardOutput
            return
        }
        let path = Paths.absolute(typed)
        let own = [
            config.path, config.credentials, config.database, config.database + "-wal", config.database + "-shm",
        ]
        guard !own.contains(where: { $0 == path || Files.isSame($0, as: path) }) else {
            throw Failure("\(path) is one of \(Product.name)'s own files, and was left alone. Give another --output.")
        }
        do {
            file = try DraftFile(path)
        } catch {
            throw Failure("\(error) Give another --output.")
        }
    }
}
