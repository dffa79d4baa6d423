import Foundation
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@testable import SocialSyncCLI

@Suite struct ScheduleTests {
    private static let awkward = #"a b'c"d%e$f\\g\%&<é"#

    @Test func theCronLineSyncsWithNoEnvironmentFromAnAwkwardPath() throws {
        let server = try ShelfServer()
        try server.folder.write(Shelves.descriptor, to: Self.awkward + "/providers/test.json")
        try server.folder.write(server.folder.read("config.json"), to: Self.awkward + "/config.json")
        let line = try server.run("schedule", "cron", "--config", Self.awkward + "/config.json").output
        #expect(line.hasPrefix("*/5 * * * * /"))
        // Cron ends the command at a bare percent sign, and takes the backslash from the others.
        let parts = line.dropFirst(12).components(separatedBy: #"\%"#)
        #expect(!parts.joined().contains("%") && !line.contains(#"\\"#))
        for command in [parts.joined(separator: "%"), parts.joined(separator: #"\%"#)] {
            #expect(
                try server.folder.shell(#"cd /; env -i /bin/sh -c "$0 --force"; echo $?"#, command.trimmed) == "0\n")
        }
        #expect(server.paths.value.count == 4)
    }

    @Test(
        arguments: [
            ("1m", "* * * * *"), ("20m", "*/20 * * * *"), ("1h", "0 * * * *"), ("6h", "0 */6 * * *"),
            ("1d", "0 0 * * *"),
            ("7m", nil), ("90m", nil), ("2d", nil), ("30s", nil),
        ] as [(String, String?)])
    func cronTakesOnlyEvenSteps(every: String, times: String?) throws {
        let every = try #require(Duration(parsing: every))
        let files = try? SyncTimer(program: "/s", config: "/c", shard: nil, every: every).files(for: .cron)
        #expect(files?.first?.text == times.map { "\($0) /s sync --config /c\n" })
    }

    @Test(arguments: [
        ("/opt/a b%/s", #""/opt/a b%%/s""#), ("/it's/s", #"/bin/sh -c "exec \"$$0\" \"$$@\"" "/it's/s""#),
    ])
    func systemdGetsEachWordWhole(program: String, start: String) throws {
        let files = try SyncTimer(program: program, config: #"/$a "b"\"#, shard: nil, every: .hours(1)).files(
            for: .systemd)
        #expect(files.first?.text.contains(#"ExecStart=\#(start) sync --config "/$$a \"b\"\\""# + "\n") == true)
    }

    @Test func launchdsFileIsAPropertyList() throws {
        let timer = try SyncTimer(program: "/s", config: Self.awkward, shard: nil, every: .hours(1))
        let text = try #require(timer.files(for: .launchd).first?.text)
        let list = try PropertyListSerialization.propertyList(from: Data(text.utf8), format: nil) as? [String: Any]
        #expect(list?["ProgramArguments"] as? [String] == ["/s", "sync", "--config", Self.awkward])
        #expect(list?["StartInterval"] as? Int == 3600)
        #expect(list?["RunAtLoad"] as? Bool == true)
        #expect(list?["StandardErrorPath"] as? String == CurrentProcess.home + "/Library/Logs/socialsync.log")
    }

    @Test(arguments: [
        ("5m", "OnUnitActiveSec=5min"), ("90m", "OnUnitActiveSec=90min"), ("1h", "OnCalendar=0/1:00"),
        ("6h", "OnCalendar=0/6:00"), ("1d", "OnCalendar=daily"),
    ])
    func aLongStepFollowsTheCalendarWhichCountsASuspend(every: String, line: String) throws {
        let timer = try SyncTimer(program: "/s", config: "/c", shard: nil, every: #require(Duration(parsing: every)))
        let lines = try #require(timer.files(for: .systemd).last).text.split(separator: "\n")
        #expect(lines.filter { $0.hasPrefix("On") } == ["OnActiveSec=10s", line[...]])
    }

    /// `bin/socialsync` and `current` are the links that a package manager would keep across an upgrade.
    @Test(arguments: [
        (#""$PWD/bin/socialsync""#, "bin/socialsync"), ("./bin/socialsync", "bin/socialsync"),
        ("PATH=$PWD/bin socialsync", "bin/socialsync"), ("current/socialsync", "current/socialsync"),
        ("cd current; ./socialsync", "current/socialsync"), ("cd 1.0; ../bin/socialsync", "bin/socialsync"),
    ])
    func theTimerNamesTheLinkThatTheProgramWasStartedBy(start: String, expected: String) throws {
        let folder = try Shelves.harness().folder
        try folder.shell(
            #"mkdir bin 1.0; ln -s "$0" 1.0/socialsync; ln -s 1.0 current; ln -s ../1.0/socialsync bin/"#, Binary.path)
        #expect(try folder.shell(start + " schedule cron").hasPrefix("*/5 * * * * \(folder.path)/\(expected) sync "))
    }

    @Test func aFalseProgramNameIsNotBelieved() throws {
        let line = try Shelves.harness().folder.shell(#"bash -c 'exec -a ls "$0" schedule cron' "$0""#, Binary.path)
        #expect(line.hasPrefix("*/5 * * * * \(Files.resolvingLinks(Binary.path).quotedForCron) sync "))
    }

    @Test func eachShardGetsUnitsOfItsOwn() throws {
        let server = try ShelfServer()
        try server.run("schedule", "systemd", "--shard", "1/4", "--dir", "units")
        #expect(Files.names(in: server.folder.path + "/units") == ["socialsync-1.service", "socialsync-1.timer"])
        #expect(try server.folder.read("units/socialsync-1.service").hasSuffix(" --shard 1/4\n"))
    }

    @Test(
        arguments: [
            (#"{"env": "TOKEN"}"#, "comes from $TOKEN"), (#"{"command": ["my-vault"]}"#, "runs 'my-vault'"),
            (#"{"command": ["cat", "token"]}"#, nil), (#"{"file": "token"}"#, nil),
        ] as [(String, String?)])
    func itWarnsOfSecretsThatATimerWillLack(token: String, warning: String?) throws {
        let harness = try Shelves.harness(config: Shelves.config(token: token))
        let errors = try Binary.run(["schedule", "cron"], in: harness.folder).errors
        #expect(warning.map { errors.hasPrefix("home: warning: the secret 'token' \($0)") } ?? errors.isEmpty)
    }
}
