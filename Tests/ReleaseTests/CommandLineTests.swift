import Foundation
import SocialSyncJSON
import SocialSyncTestSupport
import Testing

/// What scripts rely on: commands, flags, exit statuses, the fields of `--json`, and metrics.
@Suite struct CommandLineTests {
    private let site: Site

    init() throws { site = try Site() }

    @Test func everyCommandKeepsItsFlags() throws {
        var facts: [String] = []
        let commands = try site.output(of: "--help").matches(of: #/\n  ([a-z]+(?: [a-z]+)?)  /#).map(\.1)
        for command in commands {
            for flag in try site.output(of: "\(command) --help").matches(of: #/\n  (--[a-z-]+)( [^ \n])?/#) {
                facts.append("\(command) \(flag.1)\(flag.2 == nil ? "" : " VALUE")")
            }
        }
        try Released.expectAll(in: "flags", among: facts)
    }

    @Test func aHealthyArchiveGivesTheSameStatusesAndFields() throws {
        try site.configure(accounts: ["wren"])
        try site.folder.write(
            #"{"data": [{"id": 5, "body": "Hail"}, {"body": "no id"}], "next": "more"}"#, to: "page.json")
        try site.folder.write(#"[{"id": "a", "copy": "c", "added": "2025-05-01", "stars": 1}]"#, to: "shelf.json")
        var facts = try observe([
            "--version", "-h", "status --json", "status --check", "sync --dry-run --json",
            "sync wren/me --max-requests 1 --max-time 1m --max-wait 1s -v", "sync --json", "sync --full -q",
            "sync --force --json -- wren/shelf", "sync --dry-run --json wren", "status --check --json",
            "query --json --param n=2 SELECT+id,+text,+title,+0.5+AS+half+FROM+posts+WHERE+remote_id=:n",
            "search frost --json --kind post --account wren --network diary.example --since 2025 --until 2026 --limit 5",
            "search buntings --json", "search nothing --json", "export timeline --json",
            "export collection --format json",
            "export follows --account wren --json", "export timeline --since 2026 --until 2026 --output posts.csv",
            "report --output report.html", "schedule cron --json --every 10m", "schedule systemd --json",
            "schedule launchd --dir timers", "completions bash --json", "completions zsh", "completions fish",
            "providers list --json", "providers check providers/diary.json --json",
            "providers test diary posts --reply page.json --var server=diary.example --json",
            "providers test diary shelf --reply shelf.json --var server=diary.example --json",
            "providers test diary shelf --account wren",
            "providers new hail --reply page.json --url https://hail.example/v1/notes --json", "demo --dir demo --json",
        ])
        for format in ["table", "csv", "json", "jsonl"] { facts += try observe(["query SELECT+1 --format \(format)"]) }
        for view in ["timeline", "collection", "follows"] {
            facts.append("export \(view) starts: \(try site.output(of: "export \(view)").prefix { !$0.isNewline })")
        }
        facts += try observe(
            ["add diary --name kit --auth token --var server=diary.example --backfill 1y --origin ORIGIN --json"],
            input: "invented-token\n")
        facts += try observe(["login kit --no-browser --timeout 1m --json", "logout wren --json"])
        try Released.expectAll(in: "healthy", among: facts)
    }

    @Test func troubleGivesTheSameStatusesAndFields() throws {
        try site.configure(accounts: ["wren", "ivo"])
        try site.folder.write("{}", to: "empty.json")
        let broken = try JSONNode(text: #"{"/v1/shelf": {"status": 404, "body": {}}}"#)
        site.provider.update { $0.learn(broken) }
        var facts = try observe([
            "sync wren --json", "sync --force --json", "status --json", "status wren --check", "status --check",
            "status wren/posts --check", "providers check empty.json --json",
            "providers test diary posts --reply empty.json --var server=diary.example --json", "nonsense",
            "sync --nonsense", "sync nobody", "sync --max-time soon", "sync --shard 2/2", "sync --config missing.json",
            "query DELETE+FROM+posts", "query nonsense", "export timeline --output missing/posts.csv", "report --json",
        ])
        let lock = open(site.folder.path + "/social.db.lock", O_RDWR | O_CLOEXEC)
        try #require(flock(lock, LOCK_EX) == 0)
        facts += try observe(["sync wren/posts --force --json"]).map { "locked out, " + $0 }
        close(lock)
        try site.configure(accounts: ["wren"], database: "empty.json")
        facts += try observe(["sync", "status"]).map { "not a database, " + $0 }
        try Released.expectAll(in: "trouble", among: facts)
    }

    @Test func theServicePrintsAPassOnALineAndStopsOnASignal() throws {
        try site.configure(accounts: ["wren"])
        let service = try Binary(["run", "--json"], in: site.folder)
        let pass = try service.line(startingWith: "{")
        service.send(SIGTERM)
        let facts = ["exits \(try service.finish().status)"] + (try fields(of: pass))
        try Released.expectAll(in: "service", among: facts)
    }

    /// A series is known by its name and all its labels, so a new label is a change.
    @Test func metricsKeepTheirNamesAndLabels() throws {
        try site.configure(accounts: ["wren"])
        var facts: [String] = []
        for shard in ["", " --shard 0/1"] {
            try site.output(of: "sync" + shard)
            for line in try site.output(of: "status --prometheus" + shard).split(separator: "\n") {
                if line.hasPrefix("# TYPE") { facts.append(String(line)) }
                guard !line.hasPrefix("#") else { continue }
                let labels = line.matches(of: #/(\w+)="([^"]*)"/#).map { $0.1 == "state" ? "state=\($0.2)" : "\($0.1)" }
                facts.append("\(line.prefix { $0 != "{" }) \(labels.sorted().joined(separator: " "))")
            }
        }
        try Released.expectAll(in: "metrics", among: facts)
    }

    /// Runs each line in turn, and tells its exit status and the fields of any JSON that it was asked for.
    private func observe(_ lines: [String], input: String = "") throws -> [String] {
        try lines.flatMap { line in
            let outcome = try site.run(line, input: input)
            let name = line.split(separator: " ").prefix(3).joined(separator: " ")
            let hasJSON = line.contains(#/--json|--format json$/#) && !outcome.output.isEmpty
            let found = hasJSON ? try fields(of: outcome.output) : []
            return ["\(line): exits \(outcome.status)"] + found.map { "\(name): \($0)" }
        }
    }

    /// Each field's path and type. For a state or a Boolean the value is told too, since scripts branch on it.
    private func fields(of json: String) throws -> [String] {
        try JSONNode(text: json).leaves().map { path, value in
            if value.kind == .bool || path.hasSuffix(".state") { return "\(path) = \(value.text ?? "null")" }
            let isTime = value.string?.wholeMatch(of: #/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/#) != nil
            return "\(path) \(isTime ? "time" : "\(value.kind)")"
        }
    }
}
