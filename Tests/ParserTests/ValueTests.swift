import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncSupport
import Testing

@Suite struct ValueTests {
    private func value(_ recipe: String) throws -> Value {
        let field = try Source(file: "value", bytes: recipe.bytes).root()
        return try #require(ValueReader(vars: []).allowing(reply: true).value(field))
    }

    private func scope(_ reply: String) throws -> Scope {
        Scope(variables: [:], page: try JSONNode(parsing: reply.bytes))
    }

    @Test(
        arguments: [
            ("€1,102.00", "1102"), ("1.102,50 €", "1102.5"), ("1 102,5 kr", "1102.5"), ("¥1,102", "1102"),
            ("CHF 1'102.50", "1102.5"), ("₹1,23,456", "123456"), ("$0.125", "0.125"), ("$1,234.567", "1234.567"),
            ("$1234.567", "1234.567"), ("$.50", "0.5"), ("Rs.50", "50"), ("-$5", "-5"), ("12 Kč", "12"),
            ("1.102", "1.102"), ("1.2K", nil), ("3 million", nil), ("3 of 12", nil), ("3:45", nil), ("1.2.3", nil),
            ("2024-01-02", nil), ("3, 12", nil), ("none", nil),
        ] as [(String, String?)])
    func numberIsAbsentUnlessTheTextHoldsJustOne(text: String, expected: String?) throws {
        #expect(try value(#"{"from": "$", "as": "number"}"#).text(in: scope("\"\(text)\"")) == expected)
    }

    @Test(arguments: [
        (#"{"all": ["$.empty", "$.gone"]}"#, true), (#"["$.gone", "$.empty[*]"]"#, true),
        (#"{"from": "$.empty", "each": "$.post"}"#, true), (#""$.full[?(@.id == 2)]""#, true),
        (#"{"all": ["$.gone", "$.null"]}"#, false), (#"{"from": "$.full", "each": "$.post"}"#, false),
        (#"{"from": "$.empty", "when": {"$.null": 1}}"#, false),
    ])
    func anEmptyListIsToldFromAMissingOne(recipe: String, hasList: Bool) throws {
        let reply = try scope(#"{"empty": [], "full": [{"id": 1}], "null": null}"#)
        #expect(try value(recipe).datum(in: reply) == nil)
        #expect(try value(recipe).hasList(in: reply) == hasList)
    }

    @Test func replaceTakesTheLongestMatchAndNeverItsOwnResult() throws {
        let replace = try value(#"{"from": "$.text", "as": {"replace": {"in": "$.l", "find": "$.a", "with": "$.b"}}}"#)
        let reply = """
            {"text": "t/1 t/12 t/123 t/ é",
             "l": [{"a": "t/1", "b": "t/12"}, {"a": "t/12", "b": "B"}, {"a": "t/1234", "b": "C"}, {"a": "é"},
                   {"a": "t/1", "b": "later"}]}
            """
        #expect(try replace.text(in: scope(reply)) == "t/12 B B3 t/ é")
    }

    @Test func lookupFindsTheFirstMemberOfItsOwnListInEachReply() throws {
        let lookups = try ["a", "b"].map {
            try value(#"{"from": "$.key", "lookup": {"in": "$.\#($0)", "by": "$.id"}, "each": "$.name"}"#)
        }
        for name in ["Wren", "Ash"] {
            let reply = try scope(
                #"{"key": 1, "a": [{"id": "1", "name": "\#(name)"}, {"id": 1, "name": "Second"}], "b": [{"id": 2}]}"#)
            #expect(lookups.map { $0.text(in: reply) } == [name, nil])
        }
    }
}
