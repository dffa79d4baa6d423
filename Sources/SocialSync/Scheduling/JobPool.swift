import SocialSyncSupport
import Synchronization

/// Runs blocking work on workers, and hands each result back on the scheduler's own thread.
final class JobPool {
    private final class Box<Value: Sendable>: Sendable {
        let value: Mutex<Value>

        init(_ value: Value) { self.value = Mutex(value) }
    }

    private let workers: any Workers
    /// By the number of each job whose result has not been taken yet.
    private var completions: [Int: () throws -> Void] = [:]
    /// The numbers of the jobs that have ended, in that order.
    private let ended = Box<[Int]>([])
    private var lastNumber = 0

    init(workers: any Workers) { self.workers = workers }

    var count: Int { completions.count }

    /// `work` must touch neither the database nor the schedule. `completion` runs inside a later `completeNext`.
    func start<Result: Sendable>(
        _ work: @escaping @Sendable () -> Result, completion: @escaping (Result) throws -> Void
    ) throws {
        lastNumber += 1
        let result = Box<Result?>(nil)
        try workers.start { [ended, number = lastNumber] in
            let value = work()
            result.value.withLock { $0 = value }
            ended.value.withLock { $0.append(number) }
        }
        completions[lastNumber] = {
            if let value = result.value.withLock({ $0.take() }) { try completion(value) }
        }
    }

    /// Waits for a job to end, and runs its completion. It may return without one: at `deadline`, or when woken.
    func completeNext(waitingUntil deadline: Instant?) throws { try nextCompletion(waitingUntil: deadline)?() }

    /// Waits for every job, and drops the results.
    func drain() {
        while count > 0 { _ = nextCompletion(waitingUntil: nil) }
    }

    private func nextCompletion(waitingUntil deadline: Instant?) -> (() throws -> Void)? {
        if ended.value.withLock({ $0.isEmpty }) { workers.wait(until: deadline) }
        guard let number = ended.value.withLock({ $0.isEmpty ? nil : $0.removeFirst() }) else { return nil }
        return completions.removeValue(forKey: number)
    }
}
