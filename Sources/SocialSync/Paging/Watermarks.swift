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

    /// Takes in a page's marks, but for those in `distrusted` or above `ceiling`.
    mutating func add(_ page: Page, upTo ceiling: Mark?, ignoring distrusted: [Mark], overlap: Extent?) {
        let new = Self.sightings(on: page, ignoring: distrusted).filter {
            $0.mark <= ceiling ?? $0.mark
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

    /// Drops the marks above the newest on the first page of the list, which was asked for without `since`. Their records
    /// may only have been deleted, but a watermark that is too low costs a few records, and one too high hides all.
    ///
    /// Returns false if the page shows too little to tell.
    mutating func lower(toTopOf page: Page, ignoring distrusted: [Mark]) -> Bool {
        let marks = Self.sightings(on: page, ignoring: distrusted).map(\.mark)
        guard let top = marks.max() else { return false }
        // One record alone may be a pinned one, on a page that happens to be short.
        guard page.rows.count(where: \.isTrusted) > 1 || page.next == nil || top == newest else { return false }
        sightings.removeAll { $0.mark > top }
        return true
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

    /// The marks on a page that may become the watermark.
    private static func sightings(on page: Page, ignoring distrusted: [Mark]) -> [Sighting] {
        page.rows.compactMap { row in
            guard row.isTrusted, let mark = row.mark, !distrusted.contains(mark) else { return nil }
            // Records may yet be made between the reply and a time that is ahead of it. `Date` is rounded down.
            if case .time(let time) = mark, time > page.date + .seconds(1) { return nil }
            return Sighting(mark: mark, time: min(row.time ?? page.date, page.date))
        }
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
