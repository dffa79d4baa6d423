import SocialSync
import SocialSyncStore
import SocialSyncTestSupport
import Testing

/// What counts as a word, and what is shown around it.
@Suite struct SearchIndexTests {
    private let worker: Harness

    init() throws { worker = try Harness(streams: timeline(), handler: Feed([]).respond) }

    private func store(_ texts: [String]) throws {
        let records = texts.enumerated().map { #"{"id": \#($0), "text": "\#($1)"}"# }
        worker.answer(#"{"data": [\#(records.joined(separator: ","))]}"#)
        try worker.sync()
    }

    /// With each match in brackets.
    private func snippets(_ words: String) throws -> [String] {
        let store = try #require(try Store.reading(path: worker.folder.path + "/social.db"))
        let hits = try Search(for: words, filter: Filter(), limit: 9).hits(among: [.post], in: store)
        return hits.map { hit in hit.snippet.map { $0.isMatch ? "[\($0.text)]" : $0.text }.joined() }
    }

    @Test(arguments: [
        ["दिल", "दाल"], ["কাল", "কুল"], ["ਦਿਲ", "ਦਾਲ"], ["દિલ", "દાલ"], ["କାଳ", "କୁଳ"], ["கால்", "கோல்"], ["కాలు", "కీలు"],
        ["ಕಾಲು", "ಕೀಲು"], ["കാലം", "കോലം"], ["කාල", "කුල"], ["མི", "མེ"], ["ดี", "ดู"], ["ດີ", "ດູ"], ["ကို", "ကူ"],
        ["ពី", "ពូ"], ["ދިވެ", "ދުވަ"], ["סֵפֶר", "סָפַר"], ["كَتَبَ", "كُتُب"],
    ])
    func wordsThatDifferInAVowelSignAreDifferentWords(words: [String]) throws {
        try store(words)
        for word in words { #expect(try snippets(word).map { $0.filter { !"[]".contains($0) } } == [word]) }
    }

    @Test(arguments: [
        ("\u{2764}\u{FE0F}love", "love"), ("1\u{FE0F}\u{20E3}first", "first"), ("cafe\u{301}", "cafe"),
        ("شكرا\u{64B}", "شكرا"), ("葛\u{E0100}城", "葛城"), ("ภาษาไทยดีมาก", "ดี"),
    ])
    func aMarkThatNobodyTypesHidesNoWord(text: String, word: String) throws {
        try store([text])
        #expect(try snippets(word).count == 1)
    }

    @Test(arguments: [0, 95, 99, 100, 101, 124, 125, 700, 1499])
    func aLongPostShowsItsMatchWhereverThatIs(place: Int) throws {
        var words = Array(repeating: "pebbles", count: 1500)
        words[place] = "grey-heron"
        try store([words.joined(separator: " ")])
        let snippet = try #require(try snippets("grey-heron").first)
        #expect(snippet.contains("[grey-heron]"))
        #expect(snippet.hasPrefix("…") == (place > 0))
        #expect(snippet.hasSuffix("…") == (place < 1499))
        #expect(snippet.split(separator: " ").allSatisfy { $0.contains("pebbles") || $0.contains("heron") })
        #expect(snippet.count < 200)
    }

    @Test func aLongPostIsFoundByWordsThatLieFarApart() throws {
        try store(["heron " + String(repeating: "the,", count: 5000) + "weir"])
        #expect(try snippets("heron weir ?").map { $0.contains("[heron]") || $0.contains("[weir]") } == [true])
        #expect(try snippets("the").map { $0.count < 200 } == [true])
    }
}
