/// The time of day and waiting, passed in so that tests never sleep.
package protocol WallClock: Sendable {
    var now: Instant { get }
    func sleep(for duration: Duration)
}

/// Nonces, states and jitter, passed in so that tests repeat.
package protocol Randomness: Sendable {
    func next() -> UInt64
}

extension Randomness {
    /// From 0 up to, but not including, 1.
    package func fraction() -> Double { Double(next() >> 11) / Double(1 << 53) }

    package func lettersAndDigits(_ count: Int) -> String {
        String(utf8: (0..<count).map { _ in [UInt8].alphanumerics[Int(next() % 62)] })
    }
}

/// The operating system's cryptographic generator.
package struct SystemRandomness: Randomness {
    package init() {}

    package func next() -> UInt64 { .random(in: .min ... .max) }
}
