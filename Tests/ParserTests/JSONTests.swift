import SocialSyncJSON
import SocialSyncSupport
import Testing

@Suite struct JSONTests {
    @Test(
        arguments: [
            ("9007199254740993", 9_007_199_254_740_993), ("-9223372036854775808", .min), ("997.0", 997), ("1e3", 1000),
            ("18446744073709551617", nil), ("-9223372036854775809", nil), ("9007199254740993.0", nil), ("1.5", nil),
            ("1e999", nil),
        ] as [(String, Int?)])
    func numbersKeepTheirTextAndAreNeverRounded(text: String, int: Int?) throws {
        let node = try JSONNode(parsing: text.bytes)
        #expect(node.text == text)
        #expect(node.int == int)
    }

    @Test(
        arguments: [
            (#""\"\\\/\b\f\n\r\t\u00e9""#.bytes, "\"\\/\u{8}\u{C}\n\r\té"), (#""\ud83d\uDE00""#.bytes, "😀"),
            (#""a\ud83d""#.bytes, "a\u{FFFD}"), (#""\ude00\ud83d\u0041""#.bytes, "\u{FFFD}\u{FFFD}A"),
            (#""a\u0000b""#.bytes, "a\0b"), ("\u{FEFF}\"a\"".bytes, "a"), ([34, 97, 0xE9, 34], "a\u{FFFD}"),
            ([34, 0xF0, 0x9F, 0x98, 34], "\u{FFFD}"), ([34, 0xC0, 0xA2, 34], "\u{FFFD}\u{FFFD}"),
        ] as [([UInt8], String)])
    func oddStringsAreRead(json: [UInt8], expected: String) throws {
        #expect(try JSONNode(parsing: json).string == expected)
    }

    @Test(
        arguments: [
            ("", 0), ("<html>", 0), ("[1,2", 4), (#"{"a":"cut"#, 9), ("01", 1), ("1.", 2), ("-", 1), ("1e+", 3),
            ("NaN", 0),
            ("tru", 0), ("{a:1}", 1), (#"{"a" 1}"#, 5), ("[1}", 2), ("[,]", 1), ("{} {}", 3), ("\"a\nb\"", 2),
            ("1\0", 1),
            (#""\x""#, 1), (#""\u12""#, 1), ("1 /* open", 2),
        ], [false, true])
    func malformedTextIsRefusedAtItsFault(row: (text: String, offset: Int), relaxed: Bool) {
        let error = #expect(throws: JSONError.self) { try JSONNode(parsing: row.text.bytes, relaxed: relaxed) }
        #expect(error?.offset == row.offset)
        #expect(error?.isOverLimit == false)
    }

    @Test(arguments: [
        ("[1,]", "[1]"), (#"{"a":"//",}"#, #"{"a":"//"}"#), ("// a\n[1 /* b */, 2] // c", "[1,2]"), ("\u{A0}1", "1"),
    ])
    func commentsAndTrailingCommasPassOnlyWhenRelaxed(text: String, expected: String) throws {
        #expect(try JSONValue(JSONNode(parsing: text.bytes, relaxed: true)).text == expected)
        #expect(throws: JSONError.self) { try JSONNode(parsing: text.bytes) }
    }

    @Test func nestingIsLimitedTo256() throws {
        func nested(_ depth: Int) -> [UInt8] {
            (String(repeating: "[", count: depth) + String(repeating: "]", count: depth)).bytes
        }
        #expect(try JSONValue(JSONNode(parsing: nested(256))).text.bytes == nested(256))
        #expect(#expect(throws: JSONError.self) { try JSONNode(parsing: nested(257)) }?.isOverLimit == true)
    }

    @Test func valuesAreLimitedToFourMillion() {
        let text = "[" + String(repeating: "0,", count: 3_999_999) + "0]"
        let error = #expect(throws: JSONError.self) { try JSONNode(parsing: text.bytes) }
        #expect(error?.isOverLimit == true)
    }

    @Test func firstMemberOfANameWinsAndKeepsItsBytes() throws {
        let node = try JSONNode(parsing: #"{"x":{"a":0},"\u0061":[1.0, "\u00e9" ],"a":2}"#.bytes)
        #expect(node["a"].map { String(utf8: $0.raw) } == #"[1.0, "\u00e9" ]"#)
        #expect(node["b"] == nil)
    }

    @Test func writingEscapesControlCharacters() {
        let value: JSONValue = ["a\"": ["\0\u{1B}\u{9B}\né", true], "b": [:]]
        #expect(value.text == #"{"a\"":["\u0000\u001b\u009b\né",true],"b":{}}"#)
        #expect((["a": [1]] as JSONValue).indented == "{\n  \"a\": [\n    1\n  ]\n}")
    }
}

@Suite struct JSONPathTests {
    private static let document = #"""
        {"a":{"b":1,"#text":2},"it's":3,"é":4,"l":[{"k":"x","v":5},{"k":100,"v":6},{"k":null,"v":7},{"v":8}]}
        """#

    @Test func aNameAtEveryDepthIsNotSoughtInsideAValueThatItFound() throws {
        let tree = #"{"post":{"id":1,"record":{"post":{"id":9}}},"replies":[{"post":{"id":2}}]}"#
        let ids = try JSONPath(parsing: "$..post.id").all(in: JSONNode(parsing: tree.bytes))
        #expect(ids.map(\.int) == [1, 2])
    }

    @Test(arguments: [
        ("$.a.b", "1"), ("$.a.#text", "2"), (#"$['it\'s']"#, "3"), (#"$[ "\u00e9" ]"#, "4"), ("$.é", "4"),
        ("$.a.*", "1 2"), ("$.l[0].v", "5"), ("$.l[-1].v", "8"), ("$.l[4]", ""), ("$.l[-5]", ""), ("$.a[0]", ""),
        ("$.a.b.c", ""), ("$.l[*].v", "5 6 7 8"), ("$.l[?@.k=='x'].v", "5"), ("$.l[?(@.k == 1e+2)].v", "6"),
        ("$.l[?@.k=='100'].v", ""), ("$.l[?@.k==null].v", "7"), ("$.l[?@.k!='x'].v", "6 7 8"), ("$.l[?@.k].v", "5 6 7"),
        ("$..v", "5 6 7 8"), ("$.a..b", "1"), ("$.a..*", "1 2"), ("$..[?@.k=='x'].v", "5"), ("$..*..v", "5 6 7 8"),
    ])
    func pathsSelectInDocumentOrder(text: String, expected: String) throws {
        let matches = try JSONPath(parsing: text).all(in: JSONNode(parsing: Self.document.bytes))
        #expect(matches.map { String(utf8: $0.raw) }.joined(separator: " ") == expected)
    }

    @Test(arguments: [
        ("a", 1), ("$.", 3), ("$...a", 4), ("$..", 4), ("$.é b", 4), ("$[1:2]", 4), ("$['a", 5), ("$[?@.a>1]", 7),
        ("$[?@.a==]", 9),
        ("$[99999999999]", 14),
    ])
    func malformedPathsAreRefusedAtTheirFault(text: String, position: Int) {
        let error = #expect(throws: Failure.self) { try JSONPath(parsing: text) }
        #expect(error?.description.hasSuffix("at character \(position).") == true)
    }
}
