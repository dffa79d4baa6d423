import SocialSyncSupport

/// Markup. Only a literal in the source can hold a tag: every string that is interpolated into one is escaped.
struct HTML: ExpressibleByStringInterpolation {
    struct StringInterpolation: StringInterpolationProtocol {
        fileprivate var text = ""

        init(literalCapacity: Int, interpolationCount: Int) {}

        mutating func appendLiteral(_ literal: String) { text += literal }
        mutating func appendInterpolation(_ html: HTML) { text += html.text }
        mutating func appendInterpolation(_ parts: [HTML]) { text += parts.map(\.text).joined() }
        /// A coordinate, to two places.
        mutating func appendInterpolation(_ number: Double) { text += String((number * 100).rounded() / 100) }

        mutating func appendInterpolation(_ plain: some StringProtocol) {
            for scalar in plain.printable.unicodeScalars {
                if "&<>\"'".unicodeScalars.contains(scalar) {
                    text += "&#\(scalar.value);"
                } else {
                    text.unicodeScalars.append(scalar)
                }
            }
        }
    }

    let text: String

    init(stringLiteral literal: String) { text = literal }
    init(stringInterpolation: StringInterpolation) { text = stringInterpolation.text }

    /// The label alone, unless the address is that of a web page.
    static func link(_ label: String, to address: String?) -> HTML {
        guard let address, ["https://", "http://"].contains(where: address.lowercased().hasPrefix) else {
            return "<bdi>\(label)</bdi>"
        }
        return "<a dir=\"auto\" href=\"\(address)\">\(label)</a>"
    }
}
