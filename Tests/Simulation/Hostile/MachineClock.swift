import SocialSyncSupport
import SocialSyncTestSupport

/// The clock of the machine that syncs. It runs with the true one, but may be set wrong.
final class MachineClock: WallClock {
    let truth = VirtualClock()
    /// How far ahead it is.
    let error = Shared(Duration.zero)

    var now: Instant { truth.now + error.value }

    func sleep(for duration: Duration) { truth.sleep(for: duration) }
}
