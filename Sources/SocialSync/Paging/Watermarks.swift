import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords
import SocialSyncSupport

/// The newest marks of a timeline: as many as its overlap reaches back over.
struct Watermarks: Equatable {
    struct Sighting: Equatable {
        let mark: Mark
        /// The record's time, by which an overlap that is a duration can be measured on marks that are ids.
        let time: Instant
    }

    private static let mostKept = 1001

    /// Newest first.
    private(set) var sightings: [Sighting] = []

    var newest: Mark? { sightings.first?.mark }
    var oldest: Mark? { sightings.last?.mark }

    /// With `ceiling`, marks above it are passed over.
    mutating func add(_ rows: [Page.Row], upTo ceiling: Mark?, overlap: Extent?, now: Instant) {
        let new = rows.compactMap { row -> Sighting? in
            guard var mark = row.mark else { return nil }
            // A record dated in the future would otherwise hide all that comes before that date.
            if mark.isTime { mark = min(mark, .time(now)) }
            if let ceiling, mark > ceiling { return nil }
            return Sighting(mark: mark, time: min(row.time ?? now, now))
        }
        // If the descriptor has gone from ids to times or back, the old marks cannot be compared with the new.
        guard let isTime = new.first?.mark.isTime else { return }
        let sorted = (sightings + new).filter { $0.mark.isTime == isTime }.sorted { $0.mark > $1.mark }
        sightings = []
        for sighting in sorted where sighting.mark != oldest { sightings.append(sighting) }
        if let last = floorIndex(overlap: overlap) { sightings.removeSubrange((last + 1)...) }
        // Thinning the middle can only lower the floor, which is safe.
        while sightings.count > Self.mostKept { sightings.remove(at: 1 + sightings.count % (Self.mostKept - 2)) }
    }

    /// The mark at and below which all is covered. Nil if the overlap reaches past every mark.
    func floor(for since: Since) -> Mark? {
        guard let index = floorIndex(overlap: since.overlap) else { return nil }
        guard case .time(var time) = sightings[index].mark else { return sightings[index].mark }
        if case .duration(let overlap) = since.overlap { time = time - overlap }
        // A provider that takes a date sends that whole day again.
        if since.format == .date { time = Instant(parsing: time.day) ?? time }
        return .time(time)
    }

    private func floorIndex(overlap: Extent?) -> Int? {
        guard let first = sightings.first else { return nil }
        switch overlap {
        case .records(let count): return count < sightings.count ? count : nil
        case .duration(let span) where !first.mark.isTime: return sightings.firstIndex { $0.time <= first.time - span }
        default: return 0
        }
    }
}

/// Stored as a list of pairs.
extension Watermarks: Codable {
    init(from decoder: any Decoder) throws { sightings = try [Sighting](from: decoder) }

    func encode(to encoder: any Encoder) throws { try sightings.encode(to: encoder) }
}

extension Watermarks.Sighting: Codable {
    init(from decoder: any Decoder) throws {
        var pair = try decoder.unkeyedContainer()
        mark = try pair.decode(Mark.self)
        time = try pair.decode(Instant.self)
    }

    func encode(to encoder: any Encoder) throws {
        var pair = encoder.unkeyedContainer()
        try pair.encode(mark)
        try pair.encode(time)
    }
}
