#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

/// A file written in parts, which replaces the one at its path only once it is finished. A pipe or a device is written
/// directly. An error or a signal leaves no part of it behind.
package final class DraftFile {
    private let path: String
    private let target: String
    private let handle: Handle
    private var unfinished: String?
    private let removal: RemovalOnSignal?

    package init(_ path: String) throws(SystemError) {
        let isPlainFile = Files.status(path).map { $0.st_mode & S_IFMT == S_IFREG } ?? true
        let target = isPlainFile ? Files.resolvingLinks(path) : path
        let draft = isPlainFile ? "\(target).\(SystemRandomness().lettersAndDigits(8)).tmp" : nil
        removal = draft.map(RemovalOnSignal.init)
        let descriptor = open(draft ?? path, O_WRONLY | O_CLOEXEC | (isPlainFile ? O_CREAT | O_EXCL : 0), 0o600)
        guard descriptor >= 0 else { throw SystemError("write \(path)") }
        self.path = path
        self.target = target
        handle = Handle(descriptor)
        unfinished = draft
    }

    deinit { if let unfinished { unlink(unfinished) } }

    package func append(_ bytes: [UInt8]) throws(SystemError) {
        guard writeAll(bytes, using: { writeBytes(handle.number, $0, $1) }) else { throw SystemError("write \(path)") }
    }

    package func finish() throws(SystemError) {
        guard let draft = unfinished else { return }
        guard fchmod(handle.number, mode_t(Files.permissions(target) ?? 0o600)) == 0, fsync(handle.number) == 0,
            rename(draft, target) == 0
        else { throw SystemError("write \(path)") }
        unfinished = nil
    }
}
