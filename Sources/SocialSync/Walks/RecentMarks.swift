import SocialSyncDescriptors
import SocialSyncMapping
import SocialSyncRecords
import SocialSyncSupport

/// The newest marks of a timeline: as many as its overlap reaches back over.
struct RecentMarks: Equatable {
    struct Sighting: Equatable {
        let mark: Mark
        let time: Instant
    }

    private static let mostKept = 1001

    /// Newest first.
    var sightings: [Sighting] = []

    var newest: Mark? { sightings.first?.mark }

    /// With `ceiling`, marks above it are passed over.
    mutating func add(_ rows: [Page.Row], upTo ceiling: Mark?, overlap: Extent?, now: Instant) {
        let new = rows.compactMap { row -> Sighting? in
            guard var mark = row.mark else { return nil }
            // A record dated in the future would otherwise hide all that comes before that date.
            if mark.isTime { mark = min(mark, .time(now)) }
            return ceiling.map { mark > $0 } == true ? nil : Sighting(mark: mark, time: min(row.time ?? now, now))
        }
        guard let isTime = new.first?.mark.isTime else { return }
        var merged: [Sighting] = []
        for sighting in (sightings + new).filter({ $0.mark.isTime == isTime }).sorted(by: { $0.mark > $1.mark })
        where sighting.mark != merged.last?.mark {
            merged.append(sighting)
        }
        sightings = merged
        sightings = Array(merged.prefix((floorIndex(overlap: overlap) ?? merged.count) + 1))
        // Thinning the middle can only lower the floor, which is safe.
        while sightings.count > Self.mostKept { sightings.remove(at: 1 + sightings.count % (Self.mostKept - 2)) }
    }

    /// The mark at and below which all is covered. Nil if the overlap reaches past every mark.
    func floor(for since: Since) -> Mark? {
        guard let mark = floorIndex(overlap: since.overlap).map({ sightings[$0].mark }) else { return nil }
        guard case .time(var time) = mark else { return mark }
        if case .duration(let overlap) = since.overlap { time = time - overlap }
        return .time(since.format == .date ? Instant(parsing: time.day) ?? time : time)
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
