import Dispatch

#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

/// Calls a handler on another thread for each of some signals, for as long as this object lives.
package final class SignalWatch {
    package enum Signal: Sendable {
        case interrupt, terminate, hangUp

        package var number: Int32 {
            switch self {
            case .interrupt: SIGINT
            case .terminate: SIGTERM
            case .hangUp: SIGHUP
            }
        }
    }

    private let signals: [Signal]
    private let sources: [any DispatchSourceSignal]

    package init(_ signals: [Signal], handler: @escaping @Sendable (Signal) -> Void) {
        // Dispatch ends the process without a word if it cannot get a descriptor or a thread. Unwatched, the signals
        // keep their default meaning, and the caller lives to meet the shortage and name it.
        let signals = CurrentProcess.shortage == nil ? signals : []
        self.signals = signals
        let queue = DispatchQueue(label: "signals")
        sources = signals.map { watched in
            signal(watched.number, SIG_IGN)
            let source = DispatchSource.makeSignalSource(signal: watched.number, queue: queue)
            source.setEventHandler { handler(watched) }
            source.activate()
            return source
        }
    }

    deinit {
        for source in sources { source.cancel() }
        for watched in signals { signal(watched.number, SIG_DFL) }
    }

    /// Makes a closed pipe or a file size limit fail the write, where it would otherwise kill the process.
    package static func ignoreWriteSignals() {
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
    }

    /// A process inherits an ignored SIGCHLD, and the system then throws away how each of its children ended.
    package static func keepExitStatuses() { signal(SIGCHLD, SIG_DFL) }
}
