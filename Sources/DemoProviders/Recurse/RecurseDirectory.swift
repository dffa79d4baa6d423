import SocialSyncJSON
import SocialSyncSupport

/// Invented members, batches and visits, and the JSON that each is sent as.
struct RecurseDirectory {
    struct Batch {
        let id: Int
        let name: String
        let days: ClosedRange<String>

        var json: JSONValue {
            [
                "id": JSONValue(id), "name": .string(name), "start_date": .string(days.lowerBound),
                "end_date": .string(days.upperBound),
            ]
        }
    }

    struct Member {
        let person: Person
        /// Nil for faculty.
        let batch: Batch?

        var id: Int { person.recurseID }

        func isPresent(at now: Instant) -> Bool { batch?.days.contains(now.day) ?? true }

        func json(now: Instant) -> JSONValue {
            let index = person.index
            let handle = person.handle()
            let names: JSONValue = [
                "id": JSONValue(id), "name": .string(person.name), "first_name": .string(person.firstName),
                "last_name": .string(person.lastName), "slug": "\(id)-\(person.handle(separator: "-"))",
                "image_path": .string(person.portrait), "github": .string(handle),
                "twitter": index % 3 == 0 ? .string(handle) : .null, "zulip_id": JSONValue(880_001 + index),
            ]
            let contact: JSONValue = [
                "email": "\(handle)@example.org", "phone_number": "+1 212-555-0\(100 + index)",
                "unformatted_phone_number": "+12125550\(100 + index)",
                "zoom_url": "https://zoom.example/j/\(7_000_000 + index)",
                "pronouns": .string(["she/her", "he/him", "they/them", ""][cycling: index]),
            ]
            let place: JSONValue = [
                "id": JSONValue(70001 + index % 8), "name": .string(person.place), "short_name": .null,
            ]
            let about: JSONValue = [
                "bio_rendered": index % 9 == 8 ? "" : "<p>I&#39;m \(person.craft.lowercased()).</p>\n",
                "interests_rendered": "<p>Compilers and <em>\(person.pastime.replacing("&", with: "&amp;"))</em></p>\n",
                "before_rc_rendered": "", "during_rc_rendered": "", "employer_info_rendered": "", "company": .null,
                "employer_role": .null, "current_location": index % 7 == 6 ? .null : place, "stints": [stint(now: now)],
            ]
            return names.adding(contact).adding(about)
        }

        private func stint(now: Instant) -> JSONValue {
            [
                "id": JSONValue(60001 + person.index), "type": batch == nil ? "employment" : "retreat",
                "title": batch == nil ? "Facilitator" : .null, "for_half_batch": false,
                "in_progress": .bool(isPresent(at: now)), "start_date": .string(batch?.days.lowerBound ?? "2019-03-04"),
                "end_date": JSONValue(batch?.days.upperBound), "batch": batch?.json.keeping(["id", "name"]) ?? .null,
            ]
        }
    }

    struct Visit {
        let person: Person
        let time: Instant
        let notes: String

        /// The calendar day in New York.
        var day: String { String(stamp.prefix(10)) }
        private var stamp: String { time.local(winterHoursBehind: 5) }

        var json: JSONValue {
            [
                "person": ["id": JSONValue(person.recurseID), "name": .string(person.name)], "date": .string(day),
                "notes": .string(notes), "app_data": [:], "created_at": .string(stamp), "updated_at": .string(stamp),
                "created_by_app": "Door Kiosk", "updated_by_app": .null,
            ]
        }
    }

    /// Latest first, which is not the order of their ids.
    let batches: [Batch]
    var members: [Member]
    var visits: [Visit] = []

    init(now: Instant) {
        let batches = (0..<8).map { index in
            let start = now - .days(20 + 46 * index)
            let isMini = index == 3
            let month = Int(start.day.dropFirst(5).prefix(2)) ?? 1
            let season = isMini ? "Mini" : words("Winter Spring Summer Fall")[(month - 1) / 3]
            return Batch(
                id: isMini ? 920 : 910 - index, name: "\(season) \(index % 2 + 1), \(start.day.prefix(4))",
                days: start.day...(start + .days(isMini ? 4 : 81)).day)
        }
        self.batches = batches
        members = (0..<60).map { Member(person: Person(index: $0), batch: $0 % 20 == 19 ? nil : batches[cycling: $0]) }
        let notes = ["", "Pairing on a ray tracer", "", "Here for presentations", "Café run at three"]
        // Every other day, so that no change of the clocks puts two of a person's visits on one date.
        for daysAgo in stride(from: 1, to: 20, by: 2) {
            for index in [0, 1, 8, 9, 16] where index == 0 || (index + daysAgo) % 3 != 0 {
                visits.append(
                    Visit(
                        person: Person(index: index), time: now - .days(daysAgo), notes: notes[cycling: index + daysAgo]
                    ))
            }
        }
    }
}

extension Person {
    var recurseID: Int { 90001 + index }
}
