/// An invented person. The first two can log in, and are the same people at every provider.
struct Person {
    private static let firstNames = words("Mira Oto Zoë Kenji Amara Inés Tomás Priya Søren Noor Wren")
    private static let lastNames = words("Quill Brandt Fernwick Morikawa Okafor Larkspur Peña Thistle Halloran")
    private static let crafts = phrases(
        "Writing a tiny database|Mending old radios|Drawing maps of rivers|Baking rye bread|Teaching type theory|"
            + "Binding books by hand|Recording birdsong")
    private static let pastimes = phrases("tea & toast|night trains|modular synths|cold swims|crosswords")
    private static let places = phrases("Lisbon|Montréal|Kyoto|Brooklyn, NY|Malmö|Glasgow|São Paulo|Nairobi")

    /// From 0. Names repeat after 99.
    let index: Int

    var firstName: String { Self.firstNames[cycling: index] }
    var lastName: String { Self.lastNames[cycling: index] }
    var name: String { "\(firstName) \(lastName)" }
    var craft: String { Self.crafts[cycling: index] }
    var pastime: String { Self.pastimes[cycling: index] }
    var bio: String { "\(craft). Fond of \(pastime)." }
    var place: String { Self.places[cycling: index] }
    var portrait: String { "https://img.example/\(handle()).jpg" }

    /// The name in lower-case ASCII.
    func handle(separator: String = "") -> String {
        let plain: [Character: Character] = ["ë": "e", "é": "e", "á": "a", "ø": "o", "ñ": "n"]
        return String((firstName + separator + lastName).lowercased().map { plain[$0] ?? $0 })
    }
}

func words(_ list: String) -> [String] { list.split(separator: " ").map(String.init) }
func phrases(_ list: String) -> [String] { list.split(separator: "|").map(String.init) }

extension Array {
    /// Lists whose lengths share no factor, read at one index, give every combination before any repeats.
    subscript(cycling index: Int) -> Element { self[index % count] }
}
