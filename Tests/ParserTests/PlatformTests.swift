import Foundation
import SocialSyncSupport
import Testing

@Suite final class FileTests {
    private let folder = FileManager.default.temporaryDirectory.path + "/socialsync-\(UUID())"

    init() throws { try Files.createFolder(folder) }
    deinit { try? FileManager.default.removeItem(atPath: folder) }

    @Test func newFilesAndFoldersArePrivate() throws {
        try Files.createFolder("\(folder)/a/b/")
        try Files.write([1, 0, 2], to: "\(folder)/a/b/written")
        try Files.createPrivate("\(folder)/a/b/written")
        try Files.createPrivate("\(folder)/a/b/empty")
        #expect(try Files.read("\(folder)/a/b/written") == [1, 0, 2])
        #expect(Files.names(in: "\(folder)/a/b") == ["empty", "written"])
        #expect(
            ["a", "a/b/written", "a/b/empty"].map { Files.permissions("\(folder)/\($0)") } == [0o700, 0o600, 0o600])
    }

    @Test func aFolderThatExistsKeepsItsPermissions() throws {
        try FileManager.default.setAttributes([.posixPermissions: 0o755], ofItemAtPath: folder)
        try Files.createFolder(folder)
        #expect(Files.permissions(folder) == 0o755)
    }

    @Test(arguments: [("/a/b.db", "/a", "b.db"), ("/a", "/", "a"), ("/a/../é%20?#", "/a/..", "é%20?#")])
    func aPathIsAFolderAndAName(path: String, folder: String, name: String) {
        #expect(Paths.folder(of: path) == folder && Paths.name(of: path) == name)
    }

    @Test func replacingKeepsLinksAndPermissions() throws {
        try Files.write([1], to: "\(folder)/file")
        try FileManager.default.setAttributes([.posixPermissions: 0o640], ofItemAtPath: "\(folder)/file")
        try FileManager.default.createSymbolicLink(atPath: "\(folder)/link", withDestinationPath: "file")
        try Files.write([2], to: "\(folder)/link")
        #expect(try Files.read("\(folder)/file") == [2])
        #expect(Files.permissions("\(folder)/file") == 0o640)
    }

    @Test func writersAtOnceLeaveOneWholeFile() throws {
        let path = "\(folder)/file"
        DispatchQueue.concurrentPerform(iterations: 16) { number in
            #expect(throws: Never.self) { try Files.write(Array(repeating: UInt8(number), count: 9000), to: path) }
        }
        let bytes = try Files.read(path)
        #expect(bytes.count == 9000 && Set(bytes).count == 1)
        #expect(Files.names(in: folder) == ["file"])
    }

    @Test func faultsNameThePathAndTheCause() throws {
        try Files.write([], to: "\(folder)/file")
        let tooLong = String(repeating: "a", count: 300)
        let errors = [
            #expect(throws: SystemError.self) { try Files.read(folder) },
            #expect(throws: SystemError.self) { try Files.write([], to: "\(folder)/no/file") },
            #expect(throws: SystemError.self) { try Files.createFolder("\(folder)/file") },
            #expect(throws: SystemError.self) { try Files.createFolder("\(folder)/" + tooLong) },
        ]
        #expect(
            errors.map { $0?.description } == [
                "Cannot read \(folder): Is a directory.", "Cannot write \(folder)/no/file: No such file or directory.",
                "Cannot create the folder \(folder)/file: File exists.",
                "Cannot create the folder \(folder)/\(tooLong): File name too long.",
            ])
    }

    @Test func lockExcludesOthersUntilItIsDropped() throws {
        let path = "\(folder)/lock"
        var holder = try FileLock(path: path)
        #expect(try FileLock(path: path) == nil)
        #expect(try FileLock(path: path, patience: .milliseconds(1)) == nil)
        #expect(holder != nil)
        holder = nil
        #expect(try FileLock(path: path) != nil)
    }

    @Test(arguments: [
        ("a/./b//c", "/base/a/b/c"), ("/a", "/a"), ("~a", "/base/~a"), ("~/a", CurrentProcess.home + "/a"),
    ])
    func relativePathsStartAtTheGivenFolder(path: String, expected: String) {
        #expect(Paths.absolute(path, from: "/base") == expected)
    }
}

@Suite struct SubprocessTests {
    @Test(arguments: [
        (["printf", "%s", "$HOME; `a` *"], "$HOME; `a` *"), (["cat"], ""), (["sh", "-c", "echo a; echo b >&2"], "a\n"),
        // The loop stands for an agent that outlives the program and holds the pipe until the reader closes it.
        (["sh", "-c", "(while sleep 1; do echo || exit; done) & printf a"], "a"),
    ])
    func outputIsWhatTheProgramPrinted(command: [String], expected: String) throws {
        let output = try Subprocess.output(of: command, timeout: .seconds(60))
        #expect(String(utf8: output).trimmed == expected.trimmed)
    }

    @Test(
        arguments: [
            ([], "The command is empty."), (["/no/such"], "Cannot run '/no/such': No such file or directory."),
            (["sh", "-c", "echo hush; exit 3"], "'sh' ended with exit status 3."),
            (["sh", "-c", "kill -9 $$"], "'sh' ended with signal 9."), (["yes"], "'yes' printed over 1 MB."),
            (["head", "-c", "1048577", "/dev/zero"], "'head' printed over 1 MB."),
        ] as [([String], String)])
    func failuresAreNamedWithoutTheOutput(command: [String], message: String) {
        #expect(throws: Failure(message)) { try Subprocess.output(of: command, timeout: .seconds(60)) }
    }

    @Test func programThatHangsIsEnded() {
        #expect(throws: Failure("'sleep' did not end within 10ms.")) {
            try Subprocess.output(of: ["sleep", "600"], timeout: .milliseconds(10))
        }
    }

    @Test func onlyProgramsAreFound() {
        #expect(Subprocess.find("sh")?.hasSuffix("/sh") == true)
        #expect(Subprocess.find("/") == nil)
    }
}
