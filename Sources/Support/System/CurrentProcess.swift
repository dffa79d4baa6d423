#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

package enum CurrentProcess {
    package static func variable(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }

    package static var home: String {
        variable("HOME")?.nonEmpty ?? getpwuid(getuid()).map { String(cString: $0.pointee.pw_dir) } ?? "/"
    }

    /// The absolute path of the running program.
    package static var executable: String {
        if Files.exists("/proc/self/exe") { return Files.resolvingLinks("/proc/self/exe") }
        let name = CommandLine.arguments.first ?? Product.name
        return Files.resolvingLinks(Subprocess.find(name) ?? name)
    }

    /// Ends at once, without running the C libraries' exit handlers under threads that may still use them.
    package static func end(status: Int32) -> Never { _exit(status) }
}

package struct SystemClock: WallClock {
    package init() {}

    package var now: Instant {
        var time = timespec()
        clock_gettime(CLOCK_REALTIME, &time)
        return Instant(milliseconds: time.tv_sec * 1000 + time.tv_nsec / 1_000_000)
    }

    package func sleep(for duration: Duration) {
        let milliseconds = max(0, duration.milliseconds)
        var rest = timespec(tv_sec: milliseconds / 1000, tv_nsec: milliseconds % 1000 * 1_000_000)
        uninterrupted {
            var wanted = rest
            return nanosleep(&wanted, &rest)
        }
    }
}
