import SocialSyncJSON
import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct ExportTests {
    let archive: Harness

    init() throws { archive = try Archive.make() }

    @Test(arguments: [
        ("timeline --since 2025-12-10 --until 2025-12-20", "text", ["A heron🥶 on the weir", "昨日は東京タワーに行った"]),
        ("timeline --since 2025-12-31 --until 2025", "at", ["2025-12-31T23:59:59Z"]),
        ("timeline --until 2025-11-01T02:00:00+02:00", "text", ["Sourdough, sourdough!"]),
        ("timeline --account vinyl", "text", []), ("timeline --until 100y", "text", []),
        ("collection --until 2025-10 --account vinyl", "title", ["Low Tide", "High Tide"]),
        ("collection --since 2025-12-01T00:00:00Z --until 2025-12-01", "title", ["Ebb", "Sourdough Blues"]),
        ("follows --since 2026-02", "handle", ["cy", "dee"]),
    ])
    func filtersByAccountAndDateNewestFirst(words: String, column: String, expected: [String]) throws {
        let outcome = try archive.run(["export", "--json"] + words.split(separator: " ").map(String.init))
        #expect(try JSONNode(parsing: outcome.output.bytes).elements.map { $0[column]?.string } == expected)
    }

    @Test(arguments: [("out.csv", "account,network,"), ("out.json", "[\n{\"account\""), ("out.jsonl", "{\"account\"")])
    func writesAPrivateFileInTheFormatOfItsName(name: String, start: String) throws {
        #expect(try archive.run(["export", "timeline", "--output", name]).output == "")
        #expect(try archive.folder.read(name).hasPrefix(start))
        #expect(Files.permissions("\(archive.folder.path)/\(name)") == 0o600)
    }

    @Test func aFailedExportLeavesTheOldFile() throws {
        try archive.folder.write("old", to: "out/a.json")
        let printed = try archive.folder.shell(#"ulimit -f 1; "$0" export timeline --output out/a.json"#, Binary.path)
        #expect(printed.contains("Cannot write"))
        #expect(try archive.folder.read("out/a.json") == "old")
        #expect(Files.names(in: archive.folder.path + "/out") == ["a.json"])
    }

    @Test(arguments: [
        ("export timeline", "INT", "", 130), ("export timeline", "TERM", "", 143), ("export timeline", "HUP", "", 129),
        ("report", "INT", "", 130), ("export timeline", "HUP TERM", "nohup", 143),
    ])
    func aSignalLeavesTheOldFileAndNoDraft(command: String, signals: String, launcher: String, status: Int) throws {
        // A view that never yields a row holds the command between starting its draft and finishing it.
        let database = try Database(path: archive.folder.path + "/social.db", isReadOnly: false)
        try database.execute(
            script:
                """
                CREATE TABLE kept AS SELECT * FROM timeline;
                DROP VIEW timeline;
                CREATE VIEW timeline AS SELECT * FROM kept
                WHERE (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n) > 0
                """)
        try archive.folder.write("old", to: "out/a")
        let script = """
            exec 2>/dev/null
            env --default-signal $3 "$0" $1 --output out/a &
            until [ "$(ls out | wc -l)" = 2 ]; do kill -0 $! || exit; done
            for signal in $2; do kill -s $signal $!; done
            wait $!
            echo $?
            """
        // A test's thread blocks signals, and a shell that inherits a blocked SIGCHLD would wait for ever.
        let unblocked = #"exec env --default-signal sh -c "$0" "$@""#
        #expect(try archive.folder.shell(unblocked, script, Binary.path, command, signals, launcher) == "\(status)\n")
        #expect(Files.names(in: archive.folder.path + "/out") == ["a"])
        #expect(try archive.folder.read("out/a") == "old")
    }

    @Test func anAccountIsKnownFromTheConfigOrTheDatabase() throws {
        try archive.folder.write(#"{"accounts": {"fresh": {"provider": "none"}}}"#, to: "config.json")
        let fresh = try archive.run(["export", "follows", "--account", "fresh", "--json"])
        #expect((fresh.status, fresh.output) == (0, "[]\n"))
        #expect(try archive.run(["export", "follows", "--account", "ann"]).output.contains("Eve"))
    }

    @Test(arguments: [
        ("export timelime", "Did you mean 'timeline'?"), ("export follows --account vynil", "no account 'vynil'"),
        ("search a --network shp", "Did you mean 'shop'?"),
        ("export follows --since 2026-02-30", "--since takes a date"),
        ("search a --since 2026 --until 2025", "is later than"),
        ("export follows --output no/such.csv", "Cannot write"),
        ("export follows --output social.db", "left alone"), ("report --output ./config.json", "left alone"),
        ("export follows --output providers", "Cannot write"),
    ])
    func badInputGetsOneLineAndLosesNothing(words: String, message: String) throws {
        let outcome = try archive.run(words.split(separator: " ").map(String.init))
        #expect(outcome.status == 2 && outcome.output.isEmpty)
        #expect(outcome.errors.contains(message) && outcome.errors.split(separator: "\n").count == 1)
        #expect(try archive.rows("SELECT count(*) FROM accounts") == ["2"])
    }
}
