import SocialSyncSupport

/// Where a record stands in a timeline that has `since`.
package enum Mark: Comparable, Hashable, Sendable {
    /// Ordered by length, then bytes, which is numeric order for numbers of any size.
    case id(String)
    case time(Instant)

    package var isTime: Bool { if case .time = self { true } else { false } }

    package static func < (a: Mark, b: Mark) -> Bool {
        switch (a, b) {
        case (.id(let a), .id(let b)):
            a.utf8.count == b.utf8.count ? a.utf8.lexicographicallyPrecedes(b.utf8) : a.utf8.count < b.utf8.count
        case (.time(let a), .time(let b)): a < b
        default: b.isTime
        }
    }
}
