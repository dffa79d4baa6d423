import Synchronization

#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

/// Removes a file if SIGINT, SIGTERM or SIGHUP kills the process while this object lives.
///
/// A signal that is ignored, as under `nohup`, or that something else handles, does not kill and is left as it is.
final class RemovalOnSignal {
    /// A signal handler may neither lock nor allocate, so the paths wait as C strings in a table of fixed size.
    /// Whoever takes a path out of its slot owns it.
    private final class Slot: @unchecked Sendable {
        let path = Atomic<UnsafeMutablePointer<CChar>?>(nil)

        func take() -> UnsafeMutablePointer<CChar>? { path.exchange(nil, ordering: .acquiringAndReleasing) }
    }

    private static let slots = (0..<64).map { _ in Slot() }

    /// Nil if all were taken. The file is then left behind by a signal, as it would be by SIGKILL.
    private let slot: Slot?

    init(path: String) {
        let copy = strdup(path)
        slot = Self.slots.first {
            $0.path.compareExchange(expected: nil, desired: copy, ordering: .acquiringAndReleasing).exchanged
        }
        if slot == nil { free(copy) }
        for number in [SIGINT, SIGTERM, SIGHUP] where Self.hasDefaultAction(number) {
            signal(number) { RemovalOnSignal.removeAllAndDie(of: $0) }
        }
    }

    // The handler stays, since with no path in the table it does just what the default action does.
    deinit { free(slot?.take()) }

    private static func removeAllAndDie(of number: Int32) {
        for slot in slots {
            if let path = slot.take() { unlink(path) }
        }
        signal(number, SIG_DFL)
        raise(number)
    }

    private static func hasDefaultAction(_ number: Int32) -> Bool {
        var action = sigaction()
        sigaction(number, nil, &action)
        #if canImport(Glibc)
            return action.__sigaction_handler.sa_handler == nil
        #else
            return action.__sigaction_u.__sa_handler == nil
        #endif
    }
}
