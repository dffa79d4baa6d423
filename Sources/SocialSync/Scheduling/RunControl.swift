import Synchronization

/// One run's line to its caller: events go out by it, and a request to stop comes in, from any thread.
final class RunControl: Sendable {
    let workers: any Workers
    private let engine: Engine
    private let observer: @Sendable (SyncEvent) -> Void
    private let isCancelled = Atomic(false)

    /// `observer` hears of this run alone, beside the engine's own.
    init(engine: Engine, workers: any Workers, observer: @escaping @Sendable (SyncEvent) -> Void = { _ in }) {
        self.engine = engine
        self.workers = workers
        self.observer = observer
    }

    var isStopping: Bool { engine.isStopping || isCancelled.load(ordering: .relaxed) }

    /// Stops this run after the pages in hand, and leaves the engine fit for the next.
    func cancel() {
        isCancelled.store(true, ordering: .relaxed)
        workers.wake()
    }

    func tell(_ event: SyncEvent) {
        engine.observer(event)
        observer(event)
    }
}
