import SocialSyncSupport
import SocialSyncTestSupport

/// One act on one list, where a rule promises more than a whole archive in the end: how soon, or for how little.
///
/// In a storm another act could excuse a delay, so these are played alone, on a list of a drawn style.
package enum Drill: String, CaseIterable, Sendable {
    /// A future, skipped or rejected record loses nothing, even before an audit.
    case oddRecords
    /// A mark that is too high heals within eight days, and a quiet audit reads one page.
    case wrongMark
    /// A collection that is hidden, while the profile counts it, loses no entry and has a warning.
    case hiddenList
    /// A list that is capped far below its figure has a warning, and is no failure.
    case shortList
    /// Runs of one to three requests get through any backlog.
    case tinyBounds
    /// A stream that makes no progress for a day is stale.
    case noProgress
    /// A stream is back within an hour of a block page, and within 15 minutes of being offline.
    case outage
    /// Being offline costs a walk none of its pages.
    case keptCursor
    /// A fixed token that was refused recovers with no login, and is tried ever more seldom until then.
    case fixedToken
    /// Once the clock is mended, no wait outlasts its length.
    case mendedClock
    /// A tombstone is marked as one, and neither it nor a placeholder erases anything. An absent value does.
    case worseCopies
    /// A deleted post is marked after two full walks, and a cap never is.
    case timelineRemovals
    /// A quiet poll of a billed timeline reads at most 10 objects, and pages grow when there is more.
    case billedTimeline

    /// A provider of one list, in any style to which the rule applies.
    func model(usesLaterKeys: Bool, clock: VirtualClock, random: SeededRandomness) -> ProviderModel {
        var style = ListStyle(name: "list", kind: random.pick(kinds), random: random)
        style.isCountedInProfile = random.chance(0.3)
        var traits = ProviderModel.Traits(isHostile: true, usesLaterKeys: usesLaterKeys)
        traits.hasFixedToken = random.chance(0.3)
        var limits = LimitModel(style: .none, allowance: 0, length: .zero)
        switch self {
        case .wrongMark:
            style.marksAreTimes = false
            style.takesSince = true
            style.hasOverlap = false
        case .hiddenList:
            style.isCountedInProfile = true
            style.fullEvery = nil
        case .shortList: style.isCountedInProfile = !style.hasTotal || random.chance(0.5)
        case .tinyBounds:
            // An overlap makes every poll long, so that polls alone can use up a run.
            if style.kind == .sinceTimeline, !style.isPositional, !style.isConditional { style.hasOverlap = true }
            if random.chance(0.5) { limits = LimitModel(random: random) }
        case .mendedClock: limits = LimitModel(random: random)
        case .fixedToken: traits.hasFixedToken = true
        case .timelineRemovals:
            style.marksRemovals = true
            style.fullEvery = "1d"
        case .billedTimeline:
            traits.isBilled = true
            if style.paging == .page { style.paging = .offset }
            style.pageSize = 10
            style.largestPage = 100
            style.fullEvery = "1d"
            style.hasOverlap = false
        case .oddRecords, .noProgress, .outage, .keptCursor, .worseCopies: break
        }
        return ProviderModel(
            accounts: ["ada"], styles: [style], limits: limits, traits: traits, clock: clock, random: random)
    }

    private var kinds: [ListStyle.Kind] {
        switch self {
        case .wrongMark: [.sinceTimeline]
        case .hiddenList, .keptCursor: [.collection]
        case .tinyBounds: [.sinceTimeline, .sinceTimeline, .sinceTimeline, .keyedTimeline, .collection]
        case .oddRecords, .timelineRemovals, .billedTimeline: [.sinceTimeline, .sinceTimeline, .keyedTimeline]
        default: [.sinceTimeline, .keyedTimeline, .collection]
        }
    }
}
