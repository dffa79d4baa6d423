import SocialSyncCLibc

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

package enum Files {
    package static func exists(_ path: String) -> Bool { FileManager.default.fileExists(atPath: path) }
    package static func isWritable(_ path: String) -> Bool { FileManager.default.isWritableFile(atPath: path) }
    package static func isFolder(_ path: String) -> Bool {
        status(path).map { $0.st_mode & S_IFMT == S_IFDIR } ?? false
    }
    package static func size(_ path: String) -> Int? { status(path).map { Int($0.st_size) } }
    package static func permissions(_ path: String) -> Int? { status(path).map { Int($0.st_mode & 0o777) } }

    /// Changes when the file is written to. Nil if it is missing or empty.
    package static func stamp(_ path: String) -> Int? {
        guard let status = status(path), status.st_size > 0 else { return nil }
        #if canImport(Glibc)
            let time = status.st_mtim
        #else
            let time = status.st_mtimespec
        #endif
        return time.tv_sec &* 1_000_000_000 &+ time.tv_nsec &+ Int(status.st_size)
    }

    /// Also reads a pipe, such as `/dev/stdin`, which `Data(contentsOf:)` refuses.
    package static func read(_ path: String) throws(SystemError) -> [UInt8] {
        var bytes: [UInt8] = []
        try readInParts(path) { bytes += $0 }
        return bytes
    }

    /// Replaces the file in one step, keeping its permissions and any link to it. A new file is private to its owner.
    package static func write(_ bytes: [UInt8], to path: String) throws(SystemError) {
        let draft = try DraftFile(path)
        try draft.append(bytes)
        try draft.finish()
    }

    /// Flushes a file that no database connection has open, and puts it in the place of any at `target`.
    package static func move(_ path: String, to target: String) throws(SystemError) {
        let descriptor = open(path, O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else { throw SystemError("read \(path)") }
        defer { close(descriptor) }
        guard fsync(descriptor) == 0, rename(path, target) == 0 else { throw SystemError("write \(target)") }
    }

    /// Whether both exist and are one file, by whatever links.
    package static func isSame(_ path: String, as other: String) -> Bool {
        guard let a = status(path), let b = status(other) else { return false }
        return a.st_dev == b.st_dev && a.st_ino == b.st_ino
    }

    /// Creates an empty file that only its owner can read, unless the path exists.
    package static func createPrivate(_ path: String) throws(SystemError) {
        // Closing any descriptor of a file drops the process's locks on it, so an existing database is never opened.
        if exists(path) { return }
        let descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0o600)
        guard descriptor >= 0 else { throw SystemError("create \(path)") }
        close(descriptor)
    }

    /// Creates the folder and any missing above it, private to their owner.
    package static func createFolder(_ path: String) throws(SystemError) {
        do {
            try FileManager.default.createDirectory(
                atPath: path, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
        } catch {
            // The one error that Foundation finds by itself is that a file has the name.
            let cause = (error as? CocoaError)?.underlying as? POSIXError
            throw SystemError("create the folder \(path)", code: cause?.code.rawValue ?? EEXIST)
        }
    }

    /// The names in a folder, sorted; none if it cannot be read.
    package static func names(in folder: String) -> [String] {
        (try? FileManager.default.contentsOfDirectory(atPath: folder).sorted()) ?? []
    }

    /// Never a folder, which `FileManager` would remove with all that it holds.
    package static func remove(_ path: String) { unlink(path) }

    /// A hint, which waits for nothing and promises nothing. It closes the file, so this process must have no lock on it.
    package static func startWritingToDisk(_ path: String) {
        #if os(Linux)
            let startWrites: UInt32 = 2  // SYNC_FILE_RANGE_WRITE
            let descriptor = open(path, O_RDONLY | O_CLOEXEC)
            guard descriptor >= 0 else { return }
            sync_file_range(descriptor, 0, 0, startWrites)
            close(descriptor)
        #endif
    }

    /// For a file that must not stay. It need not exist.
    package static func erase(_ path: String) throws(SystemError) {
        guard unlink(path) == 0 || errno == ENOENT else { throw SystemError("remove \(path)") }
    }

    /// The path itself where it does not exist.
    package static func resolvingLinks(_ path: String) -> String {
        guard let resolved = realpath(path, nil) else { return path }
        defer { free(resolved) }
        return String(cString: resolved)
    }

    /// Follows links, which `FileManager.attributesOfItem` does not.
    static func status(_ path: String) -> stat? {
        var status = stat()
        return stat(path, &status) == 0 ? status : nil
    }
}

/// The system's `write`, for use inside types that have a method of that name.
func writeBytes(_ descriptor: Int32, _ bytes: UnsafeRawPointer?, _ count: Int) -> Int {
    write(descriptor, bytes, count)
}
