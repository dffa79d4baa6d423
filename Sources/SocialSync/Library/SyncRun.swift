import SocialSyncSupport

/// A sync that is running on a thread of its own. Make one with ``Engine/start(_:)``.
public struct SyncRun: Sendable {
    /// A slow reader misses the oldest updates, and the sync never waits for it.
    private static let updatesKept = 1024

    /// A stream's report so far, each time that it changes. The sequence ends with the sync, and is for one reader.
    public let progress: AsyncStream<StreamReport>
    private let control: RunControl
    private let result: Task<Result<SyncReport, EngineError>, Never>

    init(_ engine: Engine, options: SyncOptions) {
        let (progress, updates) = AsyncStream<StreamReport>.makeStream(
            bufferingPolicy: .bufferingNewest(Self.updatesKept))
        let control = RunControl(engine: engine, workers: engine.environment.workers) { event in
            if case .progress(let report) = event { updates.yield(report) }
        }
        self.progress = progress
        self.control = control
        result = Task {
            defer { updates.finish() }
            return await withCheckedContinuation { continuation in
                // A sync blocks for up to its whole `maxTime`, which would hold up one of the few threads of all tasks.
                do {
                    try startThread {
                        continuation.resume(
                            returning: Result { () throws(EngineError) in try engine.sync(options, control: control) })
                    }
                } catch {
                    continuation.resume(returning: .failure(EngineError(.storage, "\(error)")))
                }
            }
        }
    }

    /// Waits for the end of the sync. Cancelling the task that waits is the same as ``cancel()``.
    public func report() async throws(EngineError) -> SyncReport {
        try await withTaskCancellationHandler {
            await result.value
        } onCancel: {
            cancel()
        }.get()
    }

    /// Ends this sync after the pages in hand. It still gives its report, and the engine can sync again.
    public func cancel() { control.cancel() }
}
