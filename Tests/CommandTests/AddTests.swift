import Foundation
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct AddTests {
    private let folder: ScratchFolder

    init() throws { folder = try ScratchFolder() }

    @discardableResult
    private func add(_ line: String, input: String = "") throws -> Binary.Outcome {
        try Binary.run(["add"] + line.split(separator: " ").map(String.init), in: folder, input: input)
    }

    private func account(_ name: String) throws -> String {
        let config = try JSONNode(parsing: folder.read("config.json").bytes, relaxed: true)
        return JSONValue(try #require(config["accounts"]?[name])).text
    }

    /// Each waits at its prompt, so that all go on to edit the config together. Some name it by a link.
    @Test func accountsAddedAtOnceAreAllKeptAndANameGoesToOnlyOne() throws {
        try folder.write(#"{"accounts": {}}"#, to: "config.json")
        try folder.shell("ln -s config.json link.json")
        let names = (0..<10).map { "n\($0)" }
        let adds = try (names + ["n0"]).enumerated().map { index, name in
            let config = index.isMultiple(of: 2) ? "config.json" : "link.json"
            return try Binary(["add", "recurse", "--auth", "token", "--name", name, "--config", config], in: folder)
        }
        for add in adds { _ = try add.line(startingWith: "Paste each secret", inErrors: true) }
        for add in adds { add.type("sesame\n") }
        #expect(try adds.map { try $0.finish().status }.sorted() == names.map { _ in 0 } + [2])
        let accounts = try JSONNode(parsing: folder.read("config.json").bytes)["accounts"]
        #expect(accounts?.members.map(\.name).sorted() == names)
    }

    @Test func aFirstAccountMakesAPrivateConfigAndTellsWhatItCosts() throws {
        let outcome = try add("Twitter", input: "key\r\n  hush-hush \n90d\n")
        #expect(outcome.status == 0)
        #expect(
            try account("twitter") == #"{"provider":"twitter","auth":"oauth1","secrets":"#
                + #"{"consumer_key":"key","consumer_secret":"hush-hush"},"backfill":"90d"}"#)
        #expect(Files.permissions(folder.path + "/config.json") == 0o600)
        for told in ["bills", "https://console.x.com", "http://127.0.0.1:8976/callback"] {
            #expect(outcome.errors.contains(told))
        }
        #expect(outcome.output.hasSuffix("Next: socialsync login twitter\n"))
        #expect(!(outcome.output + outcome.errors).contains("hush"))
    }

    @Test func theNextCommandIsQuotedForTheShell() throws {
        let name = "it'\u{301}s $HOME.json"
        let outcome = try Binary.run(["add", "discogs", "--json", "--config", name], in: folder, input: "k\ns\n")
        let next = try #require(JSONNode(parsing: outcome.output.bytes)["next"]?.string)
        #expect(try folder.shell(#"eval "set -- $0"; printf %s "$5""#, next) == folder.path + "/" + name)
    }

    @Test(arguments: [
        (
            "",
            #"{"client_id":{"env":"SOCIALSYNC_R_C_CLIENT_ID"},"client_secret":{"env":"SOCIALSYNC_R_C_CLIENT_SECRET"}}"#
        ),
        ("env:ID\nfile:~/secret\n", #"{"client_id":{"env":"ID"},"client_secret":{"file":"~/secret"}}"#),
        ("a:\"b\n\n", #"{"client_id":"a:\"b"}"#),
    ])
    func aSecretMayStayOutsideTheConfig(input: String, secrets: String) throws {
        let outcome = try add("recurse --name r.c", input: input)
        #expect(try account("r.c") == #"{"provider":"recurse","auth":"oauth2","secrets":\#(secrets)}"#)
        #expect(outcome.errors.contains("Set SOCIALSYNC_R_C_CLIENT_ID") == input.isEmpty)
    }

    @Test func onlyTheVarsThatAreNeededAreAskedFor() throws {
        let outcome = try add("discogs --auth APP --json", input: "@mira\nk\ns\n")
        #expect(try account("discogs").contains(#""vars":{"handle":"mira"},"secrets":{"consumer_key":"k","#))
        #expect(try JSONNode(parsing: outcome.output.bytes)["next"]?.string == "socialsync sync discogs")
    }

    @Test(arguments: [
        ("discog", "Did you mean 'discogs'?"), ("discogs --name OLD", "already has an account 'old'"),
        ("discogs --name a/b", "cannot name"), ("discogs --auth tokn", "Did you mean 'token'?"),
        ("discogs --var handel=x", "Did you mean 'handle'?"), ("discogs --var handle", "NAME=VALUE"),
        ("discogs --auth app", "--var handle="), ("discogs --origin nowhere", "origin"),
        ("discogs --origin http://gateway.example", "not HTTPS"), ("twitter --backfill soon", "90d"),
    ])
    func aMistakeLeavesTheFileUntouched(line: String, says: String) throws {
        let config = #"{"accounts": {"old": {"provider": "recurse"}}}"#
        try folder.write(config, to: "config.json")
        let outcome = try add(line)
        #expect(outcome.status == 2)
        #expect(outcome.errors.contains(says), "\(outcome.errors)")
        #expect(try folder.read("config.json") == config)
    }

    @Test(arguments: ["{\"accounts\": {\n", "[]", #"{"accounts": []}"#, #"{"accounts": {"a": {"provider": "none"}}}"#])
    func aBrokenConfigIsLeftAsItIs(config: String) throws {
        try folder.write(config, to: "config.json")
        let outcome = try add("recurse")
        #expect(outcome.status == 2 && outcome.errors.contains("config.json:"))
        #expect(try folder.read("config.json") == config)
    }

    @Test(arguments: [
        ("", "{\n  \"accounts\": {\n    \"n\": {\n      \"p\": 1\n    }\n  }\n}\n"),
        (
            "{\n\t\"accounts\": {\n\t\t\"a\": {} // mine, }\n\t}\n}",
            "{\n\t\"accounts\": {\n\t\t\"a\": {}, // mine, }\n\t\t\"n\": {\n\t\t\t\"p\": 1\n\t\t}\n\t}\n}"
        ),
        (
            "// top\r\n{\r\n \"accounts\": {\r\n  \"a\": {} /* x */,\r\n },\r\n}",
            "// top\r\n{\r\n \"accounts\": {\r\n  \"a\": {} /* x */,\r\n  \"n\": {\r\n   \"p\": 1\r\n  },\r\n },\r\n}"
        ),
        (#"{"accounts": {"a": {} }}"#, "{\"accounts\": {\"a\": {},\n  \"n\": {\n    \"p\": 1\n  }\n}}"),
        (#"{"accounts": null}"#, "{\"accounts\": {\n  \"n\": {\n    \"p\": 1\n  }\n}}"),
    ])
    func commentsLayoutAndEncodingAreKept(before: String, after: String) throws {
        for (mark, encoding) in [
            ("", String.Encoding.utf8), ("\u{FEFF}", .utf8), ("\u{FEFF}", .utf16LittleEndian),
            ("\u{FEFF}", .utf16BigEndian),
        ] {
            let saved = { (text: String) in Array(try #require((mark + text).data(using: encoding))) }
            let edited = try ConfigEditor(file: "c.json", bytes: saved(before)).adding(["p": 1], named: "n")
            #expect(try edited == saved(after), "\(String(utf8: SavedText.utf8(from: edited)))")
        }
    }

    @Test func aBrokenDescriptorIsListedAsBrokenAndStopsNothing() throws {
        try folder.write("{\n  \"id\": \"half\",\n  \"base_url\" 3", to: "providers/half.json")
        #expect(try add("recurse --auth token", input: "t\n").status == 0)
        let listed = try Binary.run(["providers", "list"], in: folder)
        #expect(listed.status == 0 && listed.output.contains("half is broken: \(folder.path)/providers/half.json:3:"))
        #expect(listed.output.contains("[list_members]"))
        let objects = try JSONNode(parsing: Binary.run(["providers", "list", "--json"], in: folder).output.bytes)
        #expect(objects.elements.filter { $0["error"]?.string != nil }.map { $0["id"]?.string } == ["half"])
    }
}
