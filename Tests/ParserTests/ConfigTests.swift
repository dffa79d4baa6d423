import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport
import Testing

@Suite struct ConfigTests {
    private func read(_ text: String) throws(InvalidFile) -> Config {
        try Config.read(Source(file: "/home/config.json", bytes: text.bytes), auth: nil)
    }

    /// Users have files of these names, so they must never change.
    @Test(arguments: [
        ("social.db", "social.credentials", "social.shard-2.db", "social.shard-2.credentials"),
        ("social", "social.credentials", "social.shard-2.db", "social.shard-2.credentials"),
        ("a.b.sqlite", "a.b.credentials", "a.b.shard-2.sqlite", "a.b.shard-2.credentials"),
        ("v1.0/social", "v1.0/social.credentials", "v1.0/social.shard-2.db", "v1.0/social.shard-2.credentials"),
        (".db", ".db.credentials", ".db.shard-2.db", ".db.shard-2.credentials"),
        ("..db", "..credentials", "..shard-2.db", "..shard-2.credentials"),
        ("social.", "social.credentials", "social.shard-2.", "social.shard-2.credentials"),
        ("../é%20.d b", "../é%20.credentials", "../é%20.shard-2.d b", "../é%20.shard-2.credentials"),
    ])
    func filesAreNamedAfterTheDatabase(database: String, credentials: String, shard: String, shardCredentials: String)
        throws
    {
        var config = try read(#"{"database": "\#(database)"}"#)
        #expect(config.credentials == "/home/" + credentials)
        config.narrow(to: try #require(Shard(parsing: "2/4")))
        #expect(config.database == "/home/" + shard)
        #expect(config.credentials == "/home/" + shardCredentials)
    }

    @Test func onlyAFolderThatIsNamedAndMissingIsWarnedOf() throws {
        #expect(try read("{}").warnings.isEmpty)
        #expect(
            try read(#"{"provider_dirs": ["/", "provders"]}"#).warnings.map(\.description) == [
                "/home/config.json:1:25: warning: provider_dirs[1]: there is no folder /home/provders. "
                    + "Correct the path, or take it out."
            ])
    }

    @Test func eachMistakeHasItsLineAndColumn() {
        let error = #expect(throws: InvalidFile.self) { try read("{\"é\": 1, \"b\": 2,\r\n\r \"c\": 3,\n\"c\": 4}") }
        #expect(error?.problems.map { [$0.line, $0.column] } == [[1, 2], [1, 10], [3, 2], [4, 1], [4, 1]])
        #expect(error?.description.contains("duplicate key: it also stands on line 3") == true)
    }
}
