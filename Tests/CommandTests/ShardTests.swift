import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct ShardTests {
    private static let names = (0..<12).map { "user\($0)" }

    @Test(arguments: [1, 3, 7]) func sharesAreEvenAndANewShardOnlyTakes(count: Int) {
        let names = (0..<4000).map { "user\($0)" }
        let before = holders(of: names, among: count)
        let after = holders(of: names, among: count + 1)
        #expect(zip(before, after).allSatisfy { $1 == $0 || $1 == count })
        for index in 0...count { #expect(abs(after.count { $0 == index } * (count + 1) - 4000) < 600) }
    }

    /// A change here would part users' accounts from their data and tokens.
    @Test func theAssignmentStaysAsReleased() {
        #expect(holders(of: Self.names, among: 4) == [1, 1, 2, 1, 0, 0, 3, 1, 1, 3, 1, 1])
    }

    @Test func eachAccountIsSyncedOnceIntoItsShardsDatabase() throws {
        let server = try ShelfServer()
        try server.folder.write(
            Shelves.config(Self.names, origin: server.origin, streams: #"["films"]"#), to: "config.json")
        let synced = try (0..<3).flatMap { index in
            try server.run("sync", "--shard", "\(index)/3")
            return try server.run("--shard", "\(index)/3", "query", "SELECT account FROM entries", "--format", "csv")
                .output.split(whereSeparator: \.isNewline).dropFirst().map(String.init)
        }
        #expect(synced.sorted() == Self.names.sorted())
        #expect(
            Files.names(in: server.folder.path).filter { $0.hasSuffix(".db") }
                == ["social.shard-0.db", "social.shard-1.db", "social.shard-2.db"])
        #expect(try server.run("status").errors.contains("Did you mean to give --shard?"))
    }

    @Test(arguments: ["sync", "status", "login", "logout"]) func anAccountOfAnotherShardIsPointedTo(command: String)
        throws
    {
        let holder = Shard(holding: "home", of: 2)
        let outcome = try ShelfServer().run(command, "home", "--shard", "\(1 - holder.index)/2")
        #expect(outcome.status == 2)
        #expect(outcome.errors.hasSuffix("Give --shard \(holder).\n"))
    }

    @Test(arguments: ["a.db", "a", "a.sqlite"], ["1/2", "1/9"])
    func filesAreNamedByTheIndexAlone(database: String, shard: String) throws {
        let source = Source(file: "/x/config.json", bytes: #"{"database": "\#(database)"}"#.bytes)
        var config = try Config.read(source, auth: nil)
        let shard = try #require(Shard(parsing: shard))
        config.narrow(to: shard)
        #expect((config.credentials, config.shardCount) == ("/x/a.shard-1.credentials", shard.count))
    }

    private func holders(of names: [String], among count: Int) -> [Int] {
        names.map { Shard(holding: $0, of: count).index }
    }
}
