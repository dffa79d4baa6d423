import SocialSyncStore
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct QueryTests {
    let folder: ScratchFolder

    init() throws {
        folder = try ScratchFolder()
        try folder.write(
            #"{"accounts": {"a": {"provider": "gone", "secrets": {"token": {"env": "X"}}}}}"#, to: "config.json")
        _ = try Store(path: folder.path + "/social.db")
    }

    private func query(_ words: String...) throws -> Binary.Outcome { try Binary.run(["query"] + words, in: folder) }

    @Test(arguments: [
        ("table", "  n   n  t     z  b\n1.5  -2  a \"b     x'00ff'\n"),
        ("csv", "n,n,t,z,b\n1.5,-2,\"a\n\"\"b\",,x'00ff'\n"),
        ("jsonl", #"{"n":1.5,"n_2":-2,"t":"a\n\"b","z":null,"b":"x'00ff'"}"# + "\n"),
        ("json", "[\n" + #"{"n":1.5,"n_2":-2,"t":"a\n\"b","z":null,"b":"x'00ff'"}"# + "\n]\n"),
    ])
    func writesEveryTypeInEveryFormat(format: String, expected: String) throws {
        let sql = #"SELECT 1.5 n, -2 n, 'a' || char(10) || '"b' t, NULL z, x'00ff' b; -- done"#
        #expect(try query(sql, "--format", format).output == expected)
    }

    @Test(arguments: [("table", "id\n"), ("csv", "id\n"), ("json", "[]\n"), ("jsonl", "")])
    func findingNothingIsNoError(format: String, expected: String) throws {
        let outcome = try query("SELECT id FROM posts", "--format", format)
        #expect((outcome.status, outcome.output, outcome.errors) == (0, expected, ""))
    }

    @Test(arguments: [
        ("'=1+1'", "'=1+1"), ("'+1'", "'+1"), ("'-1+1'", "'-1+1"), ("'@ann'", "'@ann"), ("' =1'", "' =1"),
        ("char(9) || 'a'", "\"'\ta\""), ("'a;=1'", "\"a;=1\""), ("-1", "-1"), ("-1e999", "-9e999"), ("NULL", "\"\""),
        ("CAST(x'610062ff' AS TEXT)", "a\u{FFFD}b\u{FFFD}"),
    ])
    func noCSVCellIsAFormula(value: String, cell: String) throws {
        #expect(try query("SELECT \(value) AS \"=v\"", "--format", "csv").output == "'=v\n\(cell)\n")
    }

    @Test(arguments: [
        ("5", "5"), ("-2.5", "-2.5"), ("007", #""007""#), ("1850000000000000001", #""1850000000000000001""#),
        ("1.10", #""1.10""#), ("inf", #""inf""#), ("", #""""#), ("a=b'; --", #""a=b'; --""#),
    ])
    func aParameterIsANumberOnlyIfNothingIsLost(typed: String, json: String) throws {
        #expect(try query("SELECT :v v", "--param", "v=\(typed)", "--format", "jsonl").output == "{\"v\":\(json)}\n")
    }

    @Test func parametersWorkInLimitsAndComparisons() throws {
        let sql = "SELECT value FROM json_each('[2, 10, 30, 40]') WHERE value + 0 > :least LIMIT :n"
        #expect(try query(sql, "--param", "least=9", "--param", "n=2", "--format", "csv").output == "value\n10\n30\n")
    }

    @Test(arguments: [
        (["SELEC 1"], "syntax error"), (["SELECT * FROM post"], "Did you mean 'posts'?"),
        (["SELECT txet FROM posts"], "Did you mean 'text'?"), ([" -- nothing"], "is empty"),
        (["SELECT 1; SELECT 2"], "more than one"), (["SELECT 1; nonsense"], "more than one"),
        (["SELECT json('{')"], "malformed JSON"), (["SELECT :a"], "Add --param a=VALUE"),
        (["SELECT 1", "--param", "a=1"], "no parameter 'a'"), (["SELECT :a", "--param", "a"], "NAME=VALUE"),
        (["SELECT 1", "--json", "--format", "csv"], "disagree"),
    ])
    func badInputGetsOneLine(words: [String], message: String) throws {
        let outcome = try Binary.run(["query"] + words, in: folder)
        #expect(outcome.status == 2 && outcome.output.isEmpty)
        #expect(outcome.errors.contains(message) && outcome.errors.split(separator: "\n").count == 1)
    }

    @Test(arguments: [
        "DELETE FROM posts", "DROP VIEW timeline", "CREATE TEMP TABLE t (a)", "VACUUM INTO 'copy.db'",
        "ATTACH 'social.db' AS other", "PRAGMA user_version = 9", "PRAGMA journal_mode = DELETE", "BEGIN",
        "PRAGMA wal_checkpoint", "INSERT INTO posts_fts (posts_fts) VALUES ('rebuild')",
    ])
    func onlyReads(sql: String) throws {
        let outcome = try query(sql)
        #expect(outcome.status == 2 && outcome.errors.contains("more than read"))
        #expect(!Files.exists(folder.path + "/copy.db"))
    }

    @Test(arguments: [
        "PRAGMA table_info(posts)", "PRAGMA user_version", "EXPLAIN QUERY PLAN SELECT * FROM timeline",
        "SELECT count(*) FROM posts_fts('a')",
    ])
    func readsInEveryWay(sql: String) throws { #expect(try query(sql, "--format", "jsonl").output.hasPrefix("{")) }

    @Test(arguments: ["table", "csv", "json", "jsonl"])
    func anEndlessQueryStreamsAndEndsQuietlyWithItsPipe(format: String) throws {
        let sql = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
        let script = #"("$0" query "$1" --format $2 2>&1; echo $? > status) | head -n 3 > lines"#
        try folder.shell(script, Binary.path, sql, format)
        #expect(try folder.read("status") == "0\n")
        #expect(try folder.read("lines").contains("2"))
    }

    @Test func readsWhileASyncWrites() throws {
        let writer = try Store(path: folder.path + "/social.db")
        try writer.transaction {
            try writer.database.run("INSERT INTO accounts (name, provider, network) VALUES ('a', 'b', 'c')")
            #expect(try query("SELECT count(*) n FROM accounts").output == "n\n0\n")
        }
    }

    @Test func aMissingDatabaseIsNotCreated() throws {
        try folder.write(#"{"database": "other.db", "accounts": {}}"#, to: "config.json")
        let outcome = try query("SELECT 1")
        #expect(outcome.status == 2 && outcome.errors.contains("Run 'socialsync sync'"))
        #expect(!Files.exists(folder.path + "/other.db"))
    }
}
