import SocialSyncDescriptors
import SocialSyncSupport

/// Something that may be missing from a list although its stream has not failed. `status` shows it while it holds.
struct ListWarning: Equatable {
    /// Stored, so that each kind is printed by a sync only when it first comes up.
    enum Kind: String, Codable {
        case farShort = "far_short"
        case removalsHeld = "held"
        case brokeOff = "broke_off"
        case oldestFirst = "oldest_first"
    }

    /// Nil for one that will likely pass by itself, and so is not worth a mail from cron.
    let kind: Kind?
    let text: String
}

extension WalkState {
    /// A walk over a few records that ends without meeting a stored one is usually a list whose old entries are gone.
    private static let fewestRecordsWorthAWarning = 10

    func warnings(of stream: StreamDefinition) -> [ListWarning] {
        var warnings: [ListWarning] = []
        func warn(_ kind: ListWarning.Kind?, _ text: String) { warnings.append(ListWarning(kind: kind, text: text)) }
        if let expected = count.expected, let listed = count.listed, listed < expected {
            let figures = "The provider counts \(expected) here, but lists only \(listed)."
            if count.isFarShort {
                warn(.farShort, "\(figures) \(likelyCause(listed: listed, of: stream))")
            } else if fellShortOfTotal {
                warn(nil, "\(figures) A walk that falls short of the total marks nothing as removed.")
            }
        }
        if count.held > 0 {
            warn(
                .removalsHeld,
                "Holding back \(count.held.counting("removal")), since the provider's count does not show that they left. "
                    + "The list may be hidden or cut short. They go through once the count agrees.")
        }
        let brokeOff =
            "The list ended before it reached the records that are stored, so some in between may be missing."
        if gaps.contains(where: { $0.recheck != nil && $0.depthOwed >= Self.fewestRecordsWorthAWarning }) {
            warn(nil, "\(brokeOff) That stretch will be read again.")
        } else if hasBrokenOff {
            warn(
                .brokeOff, "\(brokeOff) Reading costs money here, so it is not tried again unless you sync with --full."
            )
        }
        if isOldestFirst {
            warn(
                .oldestFirst,
                "The list seems to be in the wrong order, oldest first, so a poll cannot tell where the new records are. "
                    + "Make the descriptor ask for the newest first, or make the stream a collection.")
        }
        return warnings
    }

    private func likelyCause(listed: Int, of stream: StreamDefinition) -> String {
        if listed == 0 { return "The list is probably hidden from these credentials." }
        if stream.paging.followsLinks, !hasSeveralPages {
            return "The server sent no link to a second page, so the rest may be out of reach."
        }
        return "It probably caps this list, or counts entries that it does not show."
    }
}
