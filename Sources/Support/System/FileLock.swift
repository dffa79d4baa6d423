#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

/// An exclusive lock that ends with this object or its process, so that nothing needs cleaning up after a kill.
///
/// Two locks on one path exclude each other even within one process.
package final class FileLock: Sendable {
    private let handle: Handle

    /// Nil if another holds the lock for longer than `patience`.
    package init?(path: String, patience: Duration = .zero) throws(SystemError) {
        let descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
        guard descriptor >= 0 else { throw SystemError("open the lock \(path)") }
        handle = Handle(descriptor)
        let deadline = ContinuousClock.now + patience
        while flock(descriptor, LOCK_EX | LOCK_NB) != 0 {
            guard errno == EWOULDBLOCK || errno == EINTR else { throw SystemError("lock \(path)") }
            guard ContinuousClock.now < deadline else { return nil }
            usleep(5000)
        }
    }

    // A child between fork and exec shares the lock, so closing alone might not end it at once.
    deinit { flock(handle.number, LOCK_UN) }
}
