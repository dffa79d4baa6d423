import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct RemapCommandTests {
    @Test func tellsWhatChanges() throws {
        let harness = try Shelves.harness()
        try harness.sync()
        let mended = Shelves.descriptor.replacing(#""id": "$.id""#, with: #""id": "$.id", "title": "Number {$.id}""#)
        try harness.folder.write(mended, to: "providers/test.json")
        #expect(try harness.run(["remap", "--dry-run"]).output == "items: 2 of 2 would change\n")

        let outcome = try harness.run(["remap", "home", "--json"])
        #expect(outcome.status == 0 && outcome.errors == "")
        #expect(outcome.output.hasPrefix(#"{"dry_run":false,"people":{"read":0,"#))
        #expect(outcome.output.contains(#""items":{"read":2,"changed":2,"unmatched":0}"#))
        #expect(try harness.rows("SELECT title FROM items ORDER BY 1") == ["Number 1", "Number 2"])
        #expect(try harness.run(["remap"]).output == "items: 0 of 2 changed\n")
    }

    @Test func saysWhenNoShapeFits() throws {
        let harness = try Shelves.harness()
        try harness.sync()
        try harness.folder.write(Shelves.descriptor.replacing("$.id", with: "$.key"), to: "providers/test.json")
        #expect(try harness.run(["remap"]).output.contains("2 left alone"))
    }

    @Test func makesNoDatabaseAndRefusesAnUnknownAccount() throws {
        let harness = try Shelves.harness()
        #expect(try harness.run(["remap"]).status == 0)
        #expect(!Files.exists(harness.folder.path + "/social.db"))
        let outcome = try harness.run(["remap", "hom"])
        #expect(outcome.status == 2 && outcome.errors.contains("'home'"))
        #expect(try harness.run(["__complete", "remap", ""]).output == "home\n")
    }
}
