import SocialSyncHTTP
import SocialSyncSupport

extension FuzzCheck {
    static let headers = FuzzCheck(
        name: "headers",
        seeds: [
            #"<https://a.example/x?page=2&f[x]=1,2>; rel="next last"; title="a, \"b\"; <c>", </y>; REL=prev"#,
            #"Bearer realm="api", error=invalid_token, Negotiate YII/+a==, Basic realm="a \"b\"""#,
            "HTTPS://Example.org:8443/a/./b/../é c?d=1%2C2&e=+&d#part", "http://[::1]:80", "//127.0.0.1/x", "../g?y",
        ]
    ) { bytes in
        let text = String(utf8: bytes)
        try checkLinks(text)
        try checkChallenges(text)
        try checkAddresses(text)
        try require(text.percentEncoded().percentDecoded.bytes == text.bytes, "percent-encoding reads back")
        try require(
            [UInt8](base64: bytes.base64) == bytes && [UInt8](base64: bytes.base64URL) == bytes, "base64 reads back")
    }
}

private func checkLinks(_ text: String) throws {
    let links = Link.all(in: text)
    let written = links.map { "<\($0.target)>; rel=\($0.relations.joined(separator: " ").quotedForHeader)" }
    try require(Link.all(in: written.joined(separator: ", ")) == links, "written links read back")
    let titled = Link.all(in: "</a>; title=\(text.quotedForHeader); rel=next")
    try require(titled.map(\.target) == ["/a"] && titled[0].relations == ["next"], "a quoted title makes no link")
}

private func checkChallenges(_ text: String) throws {
    let challenges = Challenge.all(in: text)
    let written = challenges.map {
        "\($0.scheme) " + $0.parameters.map { "\($0.key)=\($0.value.quotedForHeader)" }.joined(separator: ", ")
    }
    try require(Challenge.all(in: written.joined(separator: ", ")) == challenges, "written challenges read back")
    let quoted = Challenge.all(in: "Bearer realm=\(text.quotedForHeader)")
    try require(quoted.map(\.parameters) == [["realm": text]], "a quoted value stays one value")
}

private func checkAddresses(_ text: String) throws {
    guard let base = WebAddress("https://base.example/a/b?c=1%2C2") else { throw Failure("The base is no address.") }
    let resolved = base.resolving(text)
    for address in [WebAddress(text), resolved].compactMap(\.self) {
        let written = address.description
        try require(WebAddress(written) == address, "an address is never encoded twice")
        try require(
            written.utf8.allSatisfy { (33...126).contains($0) && !"\"#<>\\".utf8.contains($0) },
            "an address holds only bytes that may stand in a URL")
        try require(!address.origin.utf8.contains { "@%?".utf8.contains($0) }, "an origin is a scheme, host and port")
    }
    if let resolved {
        try require(base.resolving(resolved.description) == resolved, "resolving twice changes nothing")
        let namesHost = text.utf8.indices.contains { text.utf8[$0...].starts(with: "//".utf8) }
        try require(namesHost || resolved.origin == base.origin, "a link that names no host stays at its origin")
    }
    var address = base
    address[parameter: "cursor"] = text
    try require(
        WebAddress(address.description)?[parameter: "cursor"]?.bytes == text.bytes
            && address.query.hasPrefix("c=1%2C2&") && address.parameters.pairs.count == 2,
        "a parameter reads back and leaves the others alone")
}
