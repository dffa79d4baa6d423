import SocialSyncRecords
import SocialSyncSupport

/// A stretch of a list that is still to fetch: from where `pager` stands, down to `floor`.
///
/// | `floor` | `isFull` | It is                                                                  |
/// |---------|----------|------------------------------------------------------------------------|
/// | set     | no       | a poll, which closes at its floor                                      |
/// | set     | yes      | a full walk that is still among new records; at its floor it goes on   |
/// | nil     | yes      | history, which closes at the end of the list, or stops at a `backfill` |
struct Gap: Equatable, Codable {
    /// Where the covered records begin.
    enum Floor: Equatable {
        case mark(Mark)
        /// At the entries that were in the list before this generation.
        case entries(before: Int)

        /// No id is shorter than this one, so a poll that has it goes on to the end of the list.
        static let belowEveryMark = Floor.mark(.id(""))
    }

    /// The list ended short of records that it should have, so the stretch is walked again after a rest.
    struct Recheck: Equatable, Codable {
        /// A fault that has not passed after all of these is taken to be the provider's cap.
        static let rests = [Duration.hours(1), .days(1), .days(7)]

        /// An index into `rests`.
        var round: Int
        /// Nil once the rest is over.
        var restingSince: Instant?
    }

    private enum CodingKeys: String, CodingKey {
        case count, oldest, recheck
        case generation = "pass"
        case floorMark = "above_mark"
        case floorGeneration = "above_pass"
        case isFull = "full"
        case trailingKeys = "edge"
        case validator = "etag"
        case isAudit = "audit"
        case isPositionInDoubt = "in_doubt"
        case endsAmongStored = "among_stored"
        case namelessCount = "nameless"
        case rowsPassed = "rows"
        case depthOwed = "depth_owed"
        case lastMark = "last_mark"
        case pageSize = "size"
    }

    let generation: Int
    var isFull: Bool
    var pager = Pager()
    /// How many records it has seen, and the time of the last. A `backfill` bound goes by these.
    var count = 0
    var oldest: Instant?
    /// Of those, the ones that were rejected with no key, and so may be any entry.
    @Omittable var namelessCount = 0
    /// Of its own pages, repeats too. `count` leaves those out, and takes on that of a gap which this one takes over.
    @Omittable var rowsPassed = 0
    var lastMark: Mark?
    /// The last keys that it saw, by which a newer gap can tell that it has come this far.
    var trailingKeys: [String] = []
    /// The last record that it saw had been stored before it began.
    @Omittable var endsAmongStored = false
    /// How many records an earlier try at this stretch had seen, with more to come.
    @Omittable var depthOwed = 0
    /// Of its first page. It is kept for the next poll only once the gap has closed.
    var validator: Validator?
    /// It sends no `since`, and goes on past its floor for as long as it finds records that are not stored.
    @Omittable var isAudit = false
    /// Its position keeps failing, so its next request is for the top. If that is answered, the position is given up.
    @Omittable var isPositionInDoubt = false
    /// What a poll's next page asks for, once it has grown.
    var pageSize: Int?
    var recheck: Recheck?
    private var floorMark: Mark?
    private var floorGeneration: Int?

    init(generation: Int, floor: Floor?, isFull: Bool) {
        self.generation = generation
        self.isFull = isFull
        self.floor = floor
    }

    var floor: Floor? {
        get { floorMark.map(Floor.mark) ?? floorGeneration.map(Floor.entries) }
        set {
            floorMark = if case .mark(let mark) = newValue { mark } else { nil }
            floorGeneration = if case .entries(let generation) = newValue { generation } else { nil }
        }
    }

    var isAtTop: Bool { pager.position == nil }
    var isResting: Bool { recheck?.restingSince != nil }

    /// By more than deletions in the meantime would explain.
    var isFarShortOfEarlierTry: Bool { 2 * count < depthOwed }

    /// What to send as `since`. A full walk and an audit send none.
    var since: Mark? { isFull || isAudit || floor == .belowEveryMark ? nil : floorMark }

    /// The same stretch, to be walked from the top of the list.
    func rewound(floor: Floor?) -> Gap {
        var gap = Gap(generation: generation, floor: floor, isFull: isFull)
        gap.isAudit = isAudit
        gap.recheck = recheck
        gap.depthOwed = max(depthOwed, count)
        return gap
    }

    mutating func wakeIfRested(at now: Instant) {
        guard let recheck, let since = recheck.restingSince else { return }
        let rest = Recheck.rests.dropFirst(max(0, recheck.round)).first ?? .zero
        if rest.hasPassed(since: since, at: now) { self.recheck?.restingSince = nil }
    }
}

/// Stores each gap and its pager as one JSON object.
@propertyWrapper
struct WithPagers: Equatable, Codable {
    var wrappedValue: [Gap]

    init(wrappedValue: [Gap]) { self.wrappedValue = wrappedValue }

    init(from decoder: any Decoder) throws {
        wrappedValue = try [Gap](from: decoder)
        for (index, pager) in try [Pager](from: decoder).enumerated() { wrappedValue[index].pager = pager }
    }

    func encode(to encoder: any Encoder) throws { try wrappedValue.map(Merged.init).encode(to: encoder) }

    private struct Merged: Encodable {
        let gap: Gap

        func encode(to encoder: any Encoder) throws {
            try gap.encode(to: encoder)
            try gap.pager.encode(to: encoder)
        }
    }
}
