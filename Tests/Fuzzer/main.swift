// Usage: SOCIALSYNC_FUZZ=TARGET SocialSyncFuzzer [LIBFUZZER-OPTION...] [CORPUS | INPUT...]
import SocialSyncFuzzChecks
import SocialSyncSupport

typealias Arguments = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>

@_silgen_name("LLVMFuzzerRunDriver")
func runLibFuzzer(
    _ count: UnsafeMutablePointer<Int32>, _ arguments: UnsafeMutablePointer<Arguments>,
    _ test: @convention(c) (UnsafeRawPointer?, Int) -> Int32
) -> Int32

enum Chosen {
    static let check = FuzzCheck.all.first { $0.name == CurrentProcess.variable("SOCIALSYNC_FUZZ") }
}

// With no target named, the script is asking which there are.
guard let check = Chosen.check else {
    try StandardStream.output.write(FuzzCheck.all.flatMap { "\($0.name)\n".utf8 })
    CurrentProcess.end(status: 0)
}
if let corpus = CommandLine.arguments.last, Files.isFolder(corpus) {
    for (number, seed) in check.seeds.enumerated() { try Files.write(seed.bytes, to: "\(corpus)/seed-\(number)") }
}
var count = CommandLine.argc
var arguments = CommandLine.unsafeArgv
let status = runLibFuzzer(&count, &arguments) { start, length in
    do {
        try Chosen.check?.run(Array(UnsafeRawBufferPointer(start: start, count: length)))
    } catch {
        fatalError("\(error)")
    }
    return 0
}
CurrentProcess.end(status: status)
