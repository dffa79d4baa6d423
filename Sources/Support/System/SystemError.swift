#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

/// A failed system call, worded as `Cannot <action>: <cause>`.
package struct SystemError: Error, CustomStringConvertible {
    package let action: String
    let code: Int32
    private let advice: String?

    init(_ action: String, code: Int32 = errno, advice: String? = nil) {
        self.code = code
        self.advice =
            code == EMFILE ? "Raise the limit on open files ('ulimit -n'), or lower http.concurrency." : advice
        self.action = action
    }

    package var cause: String { String(cString: strerror(code)) }
    package var description: String { "Cannot \(action): \(cause)." + (advice.map { " " + $0 } ?? "") }
    package var isAddressInUse: Bool { code == EADDRINUSE }
}

/// Repeats a system call that a signal interrupted.
@discardableResult
func uninterrupted<Result: BinaryInteger>(_ call: () -> Result) -> Result {
    while true {
        let result = call()
        if result != -1 || errno != EINTR { return result }
    }
}

/// An open file, pipe or socket, closed when the last reference goes.
final class Handle: Sendable {
    let number: Int32

    init(_ number: Int32) {
        self.number = number
        _ = fcntl(number, F_SETFD, FD_CLOEXEC)
    }

    deinit { close(number) }
}

/// Whether a read would return at once. A nil timeout waits for ever.
func waitUntilReadable(_ descriptor: Int32, timeout: Duration?) -> Bool {
    var request = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
    return uninterrupted { poll(&request, 1, timeout.map { Int32(clamping: max(0, $0.milliseconds)) } ?? -1) } > 0
}

/// Empty at the end of input; nil on an error.
func readSome(_ descriptor: Int32) -> [UInt8]? {
    var failed = false
    let bytes = [UInt8](unsafeUninitializedCapacity: 65536) { buffer, count in
        let result = uninterrupted { read(descriptor, buffer.baseAddress, buffer.count) }
        failed = result < 0
        count = max(0, result)
    }
    return failed ? nil : bytes
}

func writeAll(_ bytes: [UInt8], using call: (UnsafeRawPointer?, Int) -> Int) -> Bool {
    var rest = bytes[...]
    while !rest.isEmpty {
        let written = rest.withUnsafeBytes { buffer in uninterrupted { call(buffer.baseAddress, buffer.count) } }
        guard written > 0 else { return false }
        rest = rest.dropFirst(written)
    }
    return true
}
