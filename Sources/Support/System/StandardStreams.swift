#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

package enum StandardStream: Int32, Sendable {
    case input, output, error

    package var isTerminal: Bool { isatty(rawValue) == 1 }

    /// The terminal's size, if this is one.
    package var size: (columns: Int, rows: Int)? {
        var size = winsize()
        guard ioctl(rawValue, UInt(TIOCGWINSZ), &size) == 0, size.ws_col > 0 else { return nil }
        return (Int(size.ws_col), Int(size.ws_row))
    }

    package func write(_ bytes: [UInt8]) throws(SystemError) {
        guard writeAll(bytes, using: { writeBytes(rawValue, $0, $1) }) else { throw SystemError("write the output") }
    }

    /// Reads a line from standard input. With `hidden`, a terminal does not show what is typed.
    package static func readLine(hidden: Bool) -> String? {
        var original = termios()
        guard hidden, tcgetattr(input.rawValue, &original) == 0 else { return Swift.readLine() }
        var silent = original
        silent.c_lflag = silent.c_lflag & ~tcflag_t(ECHO) | tcflag_t(ECHONL)
        let restore = { @Sendable [original] in
            var settings = original
            tcsetattr(input.rawValue, TCSANOW, &settings)
        }
        // An interrupt must not leave the user's shell without echo.
        let watch = SignalWatch([.interrupt, .terminate]) {
            restore()
            CurrentProcess.end(status: 128 + $0.number)
        }
        tcsetattr(input.rawValue, TCSANOW, &silent)
        defer { withExtendedLifetime(watch, restore) }
        return Swift.readLine()
    }
}

extension SystemError {
    package var isClosedPipe: Bool { code == EPIPE }
}
