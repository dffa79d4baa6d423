import SocialSyncDescriptors
import SocialSyncSupport

/// What is known of one list between runs. Only `Walk` changes it.
struct WalkState: Equatable, StoredState {
    private enum CodingKeys: String, CodingKey {
        case style, gaps
        case fingerprint = "asked"
        case generation = "pass"
        case firstGeneration = "first_pass"
        case watermarks = "marks"
        case validator = "etag"
        case polledAt = "polled_at"
        case failedAt = "failed_at"
        case fullWalkAt = "full_walk_at"
        case hasSeveralPages = "several_pages"
        case hasMisses = "misses"
        case parentVersion = "parent_version"
        case gapGoesFirst = "starved"
    }

    var fingerprint = RequestFingerprint()
    /// How the descriptor read the list when the positions and marks below were taken.
    var style: ListStyle?
    /// Counts the walks that began at the top. Each entry notes the last generation that saw it.
    var generation = 0
    /// Entries that were last seen before this one belong to another fingerprint.
    var firstGeneration = 1
    /// Newest first. A collection has at most one.
    @WithPagers var gaps: [Gap] = []
    var watermarks = Watermarks()
    var validator: Validator?
    /// The start of the run that ended the last walk. Nil while one is under way.
    var polledAt: Instant?
    /// When a child's list last failed, unless a walk has ended since.
    var failedAt: Instant?
    var fullWalkAt: Instant?
    var hasSeveralPages = false
    /// Some entries have been missed once, and wait for a second walk.
    var hasMisses = false
    /// As it was when the top of the list was read, since a walk that spans runs misses what is added there later.
    var parentVersion: String?
    /// The last run spent all it had on the head, and nothing on the gaps that were waiting.
    var gapGoesFirst = false
}

/// An ETag, which holds for one URL only.
struct Validator: Equatable, Sendable, Codable {
    /// A digest.
    let url: Int
    let tag: String
}

/// The parts of a descriptor that give stored positions and marks their meaning.
struct ListStyle: Equatable {
    let type: String
    let paging: String
    /// The parameter's name, `-` for a `since` that has none, or empty.
    let since: String

    init(_ stream: StreamDefinition) {
        type = stream.type.rawValue
        paging = stream.paging.type + " " + stream.paging.parameter
        since = stream.since.map { $0.parameter ?? "-" } ?? ""
    }
}

/// Stored as a list of three.
extension ListStyle: Codable {
    init(from decoder: any Decoder) throws {
        var list = try decoder.unkeyedContainer()
        type = try list.decode(String.self)
        paging = try list.decode(String.self)
        since = try list.decode(String.self)
    }

    func encode(to encoder: any Encoder) throws { try [type, paging, since].encode(to: encoder) }
}
