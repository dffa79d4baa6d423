import SocialSyncRecords
import SocialSyncSupport

/// A list held against the provider's own figure for it. It does no I/O.
///
/// Figures count records that no list shows, such as suspended followers, so a shortfall in itself says little. What
/// tells is a shortfall that grows: a person who unfollows lowers the figure too, while one who is only hidden does not.
struct CountCheck: HasBlank {
    private enum CodingKeys: String, CodingKey {
        case expected, listed, held, rechecks
        case usualShortfall = "usual"
        case soundShortfall = "sound_short"
        case statedAt = "stated_at"
        case soundGeneration = "sound_pass"
        case soundMark = "sound_mark"
    }

    /// What a timeline's count calls for.
    enum Advice: Equatable {
        case nothing
        /// Records have gone missing since the count last agreed, so that stretch is to be walked again.
        case recheckRecent(round: Int)
        /// The first walk of the list ended far short. One more tells a passing fault from a cap.
        case recheckAll
    }

    /// The figure and the number of entries at the last comparison.
    private(set) var expected: Int?
    private(set) var listed: Int?
    /// How many removals are being held back.
    @Omittable private(set) var held = 0
    /// When the profile that a timeline was last compared with was read.
    private(set) var statedAt: Instant?
    /// The shortfall, generation and watermark of a timeline when its count last agreed.
    private var soundShortfall: Int?
    private(set) var soundGeneration: Int?
    private(set) var soundMark: Mark?
    /// The shortfall at the last walk that missed nothing.
    private var usualShortfall: Int?
    @Omittable private var rechecks = 0

    var isFarShort: Bool {
        guard let expected, let listed else { return false }
        return Self.isFarShort(expected - listed, of: expected)
    }

    mutating func note(expected: Int, listed: Int) {
        self.expected = expected
        self.listed = listed
    }

    /// Makes a list that is far short due for another walk, as after its first.
    mutating func doubtShortfall() {
        guard isFarShort else { return }
        soundShortfall = nil
        soundGeneration = nil
    }

    /// After a whole walk that `missing` entries were not in, `confirmed` of them for the second time: whether those may
    /// be removed. `shortfall` is nil if the figure is needed, but could not be read.
    mutating func allowsRemovals(shortfall: Int?, missing: Int, confirmed: Int, entries: Int, spansRuns: Bool) -> Bool {
        held = 0
        guard missing > 0 else {
            // A list changes while it is read, the more so over several runs. A shortfall that came out too small by that
            // would hold back the next real removal, so it is never taken for less than none, nor lowered by a long walk.
            if let shortfall { usualShortfall = max(shortfall, spansRuns ? usualShortfall ?? 0 : 0) }
            return true
        }
        if let shortfall {
            // With nothing to go by, a small shortfall is taken for the usual one, or it would hold removals for good.
            let usual = usualShortfall ?? (Self.isFarShort(shortfall, of: entries) ? 0 : shortfall)
            if 2 * (shortfall - usual) < missing { return true }
        }
        held = confirmed
        return false
    }

    /// After a timeline has been brought up to date, with a figure that it has not been compared with yet. A figure from
    /// an earlier run leaves out the records that have come since, so it can show that some are missing, but no more.
    mutating func compare(
        expected: Int, entries: Int, statedAt: Instant?, isFresh: Bool, generation: Int, watermark: Mark?,
        mayRecheck: Bool
    ) -> Advice {
        note(expected: expected, listed: entries)
        self.statedAt = statedAt
        let shortfall = expected - entries
        if mayRecheck, rechecks < Gap.Recheck.rests.count {
            if let soundShortfall, shortfall > soundShortfall {
                rechecks += 1
                return .recheckRecent(round: rechecks - 1)
            }
            if soundGeneration == nil, isFarShort {
                rechecks = Gap.Recheck.rests.count
                return .recheckAll
            }
        }
        soundShortfall = isFresh ? shortfall : max(shortfall, soundShortfall ?? shortfall)
        rechecks = 0
        soundGeneration = generation
        soundMark = watermark
        return .nothing
    }

    private static func isFarShort(_ shortfall: Int, of whole: Int) -> Bool { shortfall >= 3 && shortfall * 5 >= whole }
}
