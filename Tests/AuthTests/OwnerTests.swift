import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// A database and a credentials file that were not last used together.
struct OwnerTests {
    private let rig: Rig

    /// Each token is its person's name, and each person has one note. Wren has synced.
    init() throws {
        rig = try Rig(account: Self.account(of: "wren")) { request in
            let person = request.headers["X-Token"] ?? ""
            return Response(json: request.url.path == "/me" ? #"{"id": "\#(person)"}"# : #"[{"id": "\#(person)-1"}]"#)
        }
        try rig.harness.folder.write(
            """
            {"format": 1, "id": "test", "base_url": "https://api.example",
             "auth": [{"type": "token", "headers": {"X-Token": "{secrets.token}"}}],
             "shapes": {"note": {"kind": "post", "id": "$.id"}, "user": {"kind": "person", "id": "$.id"}},
             "streams": {"me": {"type": "identity", "path": "/me", "shape": "user", "every": "30d"},
                         "notes": {"type": "collection", "path": "/notes", "shape": "note", "every": "1h"}}}
            """, to: "providers/test.json")
        try rig.sync()
    }

    private static func account(of person: String) -> String { #""secrets": {"token": "\#(person)"}"# }

    @Test func aRestoredDatabaseTakesInNothingOfAnotherPerson() throws {
        let database = rig.harness.folder.path + "/social.db"
        let backup = try Files.read(database)
        Files.remove(database)
        try rig.configure(Self.account(of: "ash"))
        #expect(try rig.sync().exitStatus == 0)
        try Files.write(backup, to: database)
        for targets in [["/me"], []] {
            let report = try rig.harness.sync(after: .days(2))
            #expect(report.exitStatus == 3 && report.errors.contains("are ash's, but this account holds wren's"))
            #expect(rig.harness.targets == targets)
        }
        #expect(try rig.harness.rows("SELECT remote_id FROM posts") == ["wren-1"])
    }

    @Test func aConfirmationThatNamesNobodyCostsNoRequestAndGainsTheName() throws {
        try rig.forgetStored(["confirmed_person"])
        #expect(try rig.harness.sync(after: .hours(2)).exitStatus == 0)
        #expect(rig.harness.targets == ["/notes"])
        #expect(try rig.credentials.values(for: "main").values.contains("wren"))
    }
}
