import SocialSyncRecords
import SocialSyncSupport

/// A stretch of a list that is still to fetch: from where `pager` stands, down to `floor`.
///
/// | `floor` | `isFull` | It is                                                                    |
/// |---------|----------|--------------------------------------------------------------------------|
/// | set     | no       | a poll, which closes at its floor                                        |
/// | set     | yes      | a full walk that is still among new records; at its floor it goes on     |
/// | nil     | yes      | history, which closes at the end of the list, or rests at a `backfill`   |
struct Gap: Equatable, Codable {
    /// Where the covered records begin.
    enum Floor: Equatable {
        case mark(Mark)
        /// At the entries that were in the list before this generation.
        case entries(before: Int)

        /// No id is shorter than this one, so a poll that has it goes on to the end of the list.
        static let belowEveryMark = Floor.mark(.id(""))
    }

    private enum CodingKeys: String, CodingKey {
        case count, oldest
        case generation = "pass"
        case floorMark = "above_mark"
        case floorGeneration = "above_pass"
        case isFull = "full"
        case trailingKeys = "edge"
        case validator = "etag"
    }

    let generation: Int
    var isFull: Bool
    var pager = Pager()
    /// How many records it has seen, and the time of the last. A `backfill` bound goes by these.
    var count = 0
    var oldest: Instant?
    /// The last keys that it saw, by which a newer gap can tell that it has come this far.
    var trailingKeys: [String] = []
    /// Of its first page. It is kept for the next poll only once the gap has closed.
    var validator: Validator?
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

    /// What to send as `since`. A full walk sends none.
    var since: Mark? { isFull || floor == .belowEveryMark ? nil : floorMark }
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
