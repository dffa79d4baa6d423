#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

/// Runs blocking work on a thread of its own, which a shared pool on a small machine could not spare.
package func startThread(_ body: @escaping @Sendable () -> Void) throws(SystemError) {
    final class Box {
        let body: @Sendable () -> Void
        init(_ body: @escaping @Sendable () -> Void) { self.body = body }
    }
    guard hasSpareAddressSpace else { throw noThread(code: ENOMEM) }
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))
    pthread_attr_setstacksize(&attributes, 4 << 20)
    #if canImport(Glibc)
        var thread = pthread_t()
    #else
        var thread: pthread_t?
    #endif
    let box = Unmanaged.passRetained(Box(body))
    let status = pthread_create(
        &thread, &attributes,
        { (box: UnsafeMutableRawPointer?) in
            if let box { Unmanaged<Box>.fromOpaque(box).takeRetainedValue().body() }
            return nil
        }, box.toOpaque())
    guard status == 0 else {
        box.release()
        throw noThread(code: status)
    }
}

/// Swift ends the process when an allocation fails, so a thread's stack must not take the last of a `ulimit -v`.
private var hasSpareAddressSpace: Bool {
    let size = 16 << 20
    let reserved = mmap(nil, size, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0)
    return reserved != MAP_FAILED && munmap(reserved, size) == 0
}

private func noThread(code: Int32) -> SystemError {
    SystemError(
        "start a thread", code: code,
        advice: "Raise the limit on memory or processes ('ulimit -v', 'ulimit -u'), or lower http.concurrency.")
}
