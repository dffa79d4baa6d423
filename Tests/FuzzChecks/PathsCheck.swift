import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

extension FuzzCheck {
    static let paths = FuzzCheck(
        name: "paths",
        seeds: [
            "$.a.b", "$..v..[0]", #"$['it\'s']["\u00e9"][-1].*"#, "$.l[?(@.k == 'x')].v", "$.l[*][?@[0] != 1e+2]",
            "$.l[?@.k]",
            "https://{vars.x}/{{u}}/{ $.a.b }?p={page.l[0].v}#{header.Link}", "/../a?b=c&d#@e",
        ]
    ) { bytes in
        let text = String(utf8: bytes)
        let root = try document.get()
        if let path = try? JSONPath(parsing: text) { try checkMatches(of: path, in: root) }
        let key = JSONValue.string(text).text
        let keyed = try JSONNode(parsing: "{\(key):1}".bytes)
        try require(JSONPath(parsing: "$[\(key)]").first(in: keyed)?.int == 1, "a quoted name reaches any key")

        let scope = Scope(variables: ["vars.x": text], page: root)
        if let template = try? Template(parsing: text), template.render(in: scope) == nil {
            try require(template.render(in: scope, for: .request) == nil, "what is absent as text is absent in a URL")
        }
        let doubled = String(utf8: text.utf8.flatMap { $0 == "{" || $0 == "}" ? [$0, $0] : [$0] })
        try require(Template(parsing: doubled).render(in: scope)?.bytes == text.bytes, "doubled braces are literal")
        if !text.isEmpty { try checkEscaping(of: text, in: scope) }
    }
}

private let document = Result {
    try JSONNode(parsing: #"{"a":{"b":1},"it's":{"é":[0,[2]]},"l":[{"k":"x","v":[100]},{"k":null,"v":""},[]]}"#.bytes)
}

private func checkMatches(of path: JSONPath, in root: JSONNode) throws {
    let matches = path.all(in: root).map(\.range)
    try require(path.first(in: root)?.range == matches.first, "the first match is the first of all matches")
    try require(!path.isSingular || matches.count <= 1, "a singular path matches at most once")
    try require(Set(matches).count == matches.count, "no value matches twice")
    let isInOrder = zip(matches, matches.dropFirst()).allSatisfy { $0.upperBound <= $1.lowerBound }
    try require(isInOrder || path.description.contains(".."), "matches are in document order, unless they may nest")
    try require(
        matches.allSatisfy { path.container(in: root)?.range.contains($0.lowerBound) == true },
        "matches lie in the path's container")
}

private func checkEscaping(of value: String, in scope: Scope) throws {
    func address(_ template: String, _ landing: Template.Landing) throws -> WebAddress? {
        try Template(parsing: template).render(in: scope, for: landing).flatMap(WebAddress.init)
    }
    for landing in [Template.Landing.request, .permalink] {
        let filled = try address("https://a.example/u/{vars.x}/p?q={vars.x}", landing)
        if value == "." || value == ".." {
            try require(filled == nil, "a value cannot climb out of its folder")
        } else {
            let segments = filled?.path.split(separator: "/").map(\.percentDecoded.bytes)
            try require(segments == ["u".bytes, value.bytes, "p".bytes], "a value stays one path segment")
            try require(filled?.parameters.pairs.map(\.value.bytes) == [value.bytes], "a value stays one parameter")
        }
        if let origin = try address("https://a.example{vars.x}", landing)?.origin {
            try require(origin == "https://a.example", "a value after a host cannot change it")
        }
        if let inside = try address("https://{vars.x}.a.example/p", landing) {
            try require(
                inside.host.hasSuffix(".a.example") && inside.path == "/p", "a value in a host stays in its domain")
        }
    }
}
