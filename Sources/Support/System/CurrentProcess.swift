import Dispatch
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

package enum CurrentProcess {
    package static func variable(_ name: String) -> String? { ProcessInfo.processInfo.environment[name] }

    /// As a shell expands `~`. Foundation's own home folder passes over `$HOME`.
    package static var home: String { variable("HOME")?.nonEmpty ?? URL.homeDirectory.path }

    /// The absolute path of the running program.
    package static var executable: String {
        if Files.exists("/proc/self/exe") { return Files.resolvingLinks("/proc/self/exe") }
        let name = CommandLine.arguments.first ?? Product.name
        return Files.resolvingLinks(Subprocess.find(name) ?? name)
    }

    /// The absolute path by which the program was started, with its links left in. A package manager keeps such a link
    /// across upgrades, while the file that it leads to goes away with its version.
    package static var executableAsInvoked: String {
        guard let invoked = CommandLine.arguments.first.flatMap(Subprocess.find) else { return executable }
        // $PWD has the links that the working folder was reached by. It and the first argument may both be untrue.
        let folders = [variable("PWD"), Files.resolvingLinks(".")].compactMap(\.self)
        let paths = folders.map { Paths.absolute(invoked, from: $0) }.map(withoutDetour)
        return paths.first { Files.isSame($0, as: executable) } ?? executable
    }

    /// A path through `..` works only while the folder before it exists, so that much of it is resolved.
    private static func withoutDetour(_ path: String) -> String {
        guard let last = path.ranges(of: "/../").last else { return path }
        let folder = Files.resolvingLinks(String(path[..<last.upperBound]))
        return Paths.absolute(String(path[last.upperBound...]), from: folder)
    }

    /// Why this process could not open a file or a connection now, if it is short of descriptors or threads. A library that meets
    /// such a limit may report only that it could not open or connect.
    package static var shortage: SystemError? {
        do {
            // A connection takes a socket, and its name lookup a pair of them and a thread.
            let spares = try (0..<4).map { _ throws(SystemError) in
                let descriptor = open("/dev/null", O_RDONLY)
                guard descriptor >= 0 else { throw SystemError("open another file or connection") }
                return Handle(descriptor)
            }
            withExtendedLifetime(spares) {}
            try startThread {}
            return nil
        } catch {
            return error
        }
    }

    /// glibc reserves 64 MB of address space for each thread's heap, which soon uses up a `ulimit -v`. Under such a
    /// limit the threads share one heap. Call it before any thread starts.
    package static func fitHeapsToMemoryLimit() {
        #if canImport(Glibc)
            var limit = rlimit()
            if getrlimit(Int32(RLIMIT_AS.rawValue), &limit) == 0, limit.rlim_cur != .max { mallopt(M_ARENA_MAX, 1) }
        #endif
    }

    /// Ends at once, without running the C libraries' exit handlers under threads that may still use them.
    package static func end(status: Int32) -> Never { _exit(status) }
}

package struct SystemClock: WallClock {
    package init() {}

    package var now: Instant { Instant(milliseconds: Int(Date.now.timeIntervalSince1970 * 1000)) }

    package func sleep(for duration: Duration) {
        _ = DispatchSemaphore(value: 0).wait(timeout: .now() + .milliseconds(duration.milliseconds))
    }
}
