import SocialSyncJSON
import SocialSyncSupport

extension FuzzCheck {
    static let json = FuzzCheck(
        name: "json",
        seeds: [
            #"{"id":18446744073709551617,"text":"caf\u00e9 \ud83d\ude00 \ud83d \u0000\n","tags":[],"id":null}"#,
            "\u{FEFF} [true, false, null, -0.5e+10, 997.0, {\"é\": {\"\\u0061\": \"a long run of plain text 😀\"}}]",
            "// note\n{\"a\": [1, 2,], /* more */\u{A0}\"b\": \"\\\\\\/\",}",
        ]
    ) { bytes in
        let strict = try? JSONNode(parsing: bytes)
        let relaxed = try? JSONNode(parsing: bytes, relaxed: true)
        try require(
            strict.map(canonical) == ReferenceJSON.value(of: bytes)?.text.bytes, "the scanner and the reference agree")
        if let strict {
            try require(relaxed.map(canonical) == canonical(strict), "relaxed mode reads strict JSON alike")
            try require(String(utf8: strict.raw).utf8.elementsEqual(strict.raw), "raw text is valid UTF-8")
        }
        guard let relaxed else { return }
        let value = JSONValue(relaxed)
        for written in [value.text, value.indented] {
            try require(canonical(JSONNode(parsing: written.bytes)) == canonical(relaxed), "written JSON reads back")
        }
        try checkChildren(of: relaxed)
    }
}

/// Bytes, because strings that differ only in their composition compare equal.
private func canonical(_ node: JSONNode) -> [UInt8] { JSONValue(node).text.bytes }

private func checkChildren(of node: JSONNode) throws {
    let members = node.members
    for member in members {
        let first = members.first { $0.name.utf8.elementsEqual(member.name.utf8) }
        try require(node[member.name]?.range == first?.value.range, "a look-up finds the first member of that name")
    }
    for child in node.elements + members.map(\.value) {
        let alone = try JSONNode(parsing: Array(child.raw), relaxed: true)
        try require(alone.kind == child.kind && alone.raw == child.raw, "a value's raw text is that value and no more")
        if let int = child.int, child.kind == .number, child.raw.allSatisfy({ $0.isDigit || $0 == "-" }), int != 0 {
            try require(String(int) == child.text, "an integer is exact")
        }
        try checkChildren(of: child)
    }
}
