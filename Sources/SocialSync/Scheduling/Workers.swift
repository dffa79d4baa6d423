import Dispatch
import SocialSyncSupport
import Synchronization

/// Runs the scheduler's blocking jobs. Tests pass in one that runs them in a chosen order, on a virtual clock.
package protocol Workers: Sendable {
    /// Throws if the system has no thread for the job, which then never runs.
    func start(_ job: @escaping @Sendable () -> Void) throws
    /// Returns when a job has ended, `wake` has been called, or the deadline has come. It may return sooner.
    func wait(until deadline: Instant?)
    func wake()
}

/// A thread for each job in flight. An idle thread takes the next job, and ends if none comes.
package final class ThreadWorkers: Workers {
    private final class Worker: Sendable {
        let job = Mutex<(@Sendable () -> Void)?>(nil)
        let hasJob = DispatchSemaphore(value: 0)
    }

    private static let idleLife = DispatchTimeInterval.seconds(5)

    private let clock: any WallClock
    private let idle = Mutex<[Worker]>([])
    private let news = DispatchSemaphore(value: 0)

    package init(clock: any WallClock) { self.clock = clock }

    package func start(_ job: @escaping @Sendable () -> Void) throws {
        // The thread that was busy last has the warmest memory.
        let waiting = idle.withLock { $0.popLast() }
        let worker = waiting ?? Worker()
        if waiting == nil { try startThread { self.serve(as: worker) } }
        worker.job.withLock { $0 = job }
        worker.hasJob.signal()
    }

    package func wait(until deadline: Instant?) {
        _ = news.wait(
            timeout: deadline.map { .now() + .milliseconds(max(0, ($0 - clock.now).milliseconds)) } ?? .distantFuture)
    }

    package func wake() { news.signal() }

    private func serve(as worker: Worker) {
        while true {
            guard worker.hasJob.wait(timeout: .now() + Self.idleLife) == .success else {
                // If it is no longer listed, a job is on its way.
                let hasRetired = idle.withLock { idle in
                    idle.firstIndex { $0 === worker }.map { idle.remove(at: $0) } != nil
                }
                if hasRetired { return }
                continue
            }
            worker.job.withLock { $0.take() }?()
            idle.withLock { $0.append(worker) }
            wake()
        }
    }
}
