import SocialSyncJSON
import SocialSyncSupport

/// The first user's invented records.
struct DiscogsLibrary {
    /// A copy in the collection, or a want.
    struct Holding {
        let release: DiscogsRelease
        let added: Instant
        /// Counts up in the order of adding.
        let serial: Int

        var id: Int { 2_900_000_501 + serial }
        var folder: Int { serial % 4 == 0 ? 3_300_001 : 1 }
        var rating: Int { [4, 0, 5, 3, 0][cycling: serial] }
    }

    struct List {
        let id: Int
        let name, description: String
        let isPublic: Bool
        let added: Instant
        let releases: [DiscogsRelease]
    }

    static let folders = [
        (id: 0, name: "All"), (id: 1, name: "Uncategorized"), (id: 3_300_001, name: "Sunday mornings"),
    ]
    static let catalogue = (0..<200).map(DiscogsRelease.init)

    /// Latest first.
    var copies, wants: [Holding]
    let lists: [List]

    init(now: Instant) {
        copies = (0..<130).reversed().map { serial in
            // One release is owned twice.
            let release = DiscogsRelease(index: serial == 77 ? 12 : serial)
            return Holding(release: release, added: now - .hours((130 - serial) * 173), serial: serial)
        }
        wants = (0..<14).reversed().map {
            Holding(release: DiscogsRelease(index: 186 + $0), added: now - .hours((14 - $0) * 401), serial: $0)
        }
        lists = [
            List(
                id: 5_500_001, name: "Rainy days", description: "For when the gutters sing.", isPublic: true,
                added: now - .days(300), releases: [0, 12, 31, 58, 190].map(DiscogsRelease.init)),
            List(
                id: 5_500_002, name: "Gift ideas", description: "", isPublic: false, added: now - .days(40),
                releases: [12, 180, 181].map(DiscogsRelease.init)),
        ]
    }
}

/// An invented release, and the two forms of JSON that it is sent in.
struct DiscogsRelease {
    private static let artists = phrases(
        "Paper Herons (2)|The Slow Ferries|Élodie Marchepied|Kite & Anchor|Tidepool Quartet|青い灯台|Moss Telegraph|"
            + "Orquesta Niebla|Juniper Static|The Attic Choir|Velvet Almanac")
    private static let openings = phrases(
        "Low Tide|Night|Winter|Copper|Harbour|Paper|Midsummer|Glass|Northern|Quiet|Café|Amber|Last")
    private static let endings = words(
        "Letters Ferry Gardens Signals Waltzes Weather Rooms Lanterns Sketches Radio Postcards Orchards Echoes Maps Hours Birds Trains"
    )
    private static let styles = [
        ("Rock", "Shoegaze"), ("Jazz", "Modal"), ("Electronic", "Ambient"), ("Pop", "City Pop"), ("Latin", "Bolero"),
    ]

    let index: Int

    var id: Int { 99_000_101 + index }
    var artist: String { Self.artists[cycling: index] }
    var title: String { "\(Self.openings[cycling: index]) \(Self.endings[cycling: index])" }
    var fullTitle: String { "\(artist) - \(title)" }
    /// 0 means unknown.
    var year: Int { index % 41 == 40 ? 0 : 1968 + (30 + index * 7) % 56 }
    var label: String { ["Saltmarsh", "Little Comet", "Disques Hibou"][cycling: index] }
    var catalogueNumber: String { "\(label.prefix(2).uppercased())-\(14 + index)" }
    var format: String { index % 6 == 5 ? "CD" : "Vinyl" }
    var barcode: String { "0\(123_456_789_012 + index)" }

    func basicInformation(origin: String, showsImages: Bool) -> JSONValue {
        let hasGuest = index % 10 == 9
        var credits = [credit(index, join: hasGuest ? "&" : "")]
        if hasGuest { credits.append(credit(index + 1, join: "")) }
        let imprint: JSONValue = [
            "id": JSONValue(6_600_001 + index % 3), "name": .string(label), "catno": .string(catalogueNumber),
            "entity_type": "1", "entity_type_name": "Label",
        ]
        let medium: JSONValue = [
            "name": .string(format), "qty": "1", "descriptions": format == "CD" ? ["Album"] : ["LP", "Album"],
        ]
        let (genre, style) = Self.styles[cycling: index]
        return common(origin: origin, showsImages: showsImages).adding([
            "title": .string(title), "year": JSONValue(year), "artists": .array(credits), "labels": [imprint],
            "formats": [medium], "genres": [.string(genre)], "styles": [.string(style)],
        ])
    }

    func searchHit(origin: String) -> JSONValue {
        let (genre, style) = Self.styles[cycling: index]
        return common(origin: origin, showsImages: true).adding([
            "type": "release", "title": .string(fullTitle), "year": "\(year)", "country": "UK",
            "catno": .string(catalogueNumber), "barcode": [.string(barcode)], "format": [.string(format)],
            "label": [.string(label)], "genre": [.string(genre)], "style": [.string(style)], "uri": "/release/\(id)",
            "community": ["want": 3, "have": 11],
        ])
    }

    private func common(origin: String, showsImages: Bool) -> JSONValue {
        [
            "id": JSONValue(id), "master_id": 0, "master_url": .null, "resource_url": "\(origin)/releases/\(id)",
            "thumb": showsImages ? "https://img.example/\(id)-thumb.jpg" : "",
            "cover_image": showsImages ? "https://img.example/\(id).jpg" : "",
        ]
    }

    private func credit(_ index: Int, join: String) -> JSONValue {
        [
            "id": JSONValue(8_800_001 + index % Self.artists.count), "name": .string(Self.artists[cycling: index]),
            "anv": "", "join": .string(join), "role": "", "tracks": "",
        ]
    }
}
