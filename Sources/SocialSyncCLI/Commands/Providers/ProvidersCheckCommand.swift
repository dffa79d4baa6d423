import SocialSync
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncSupport

extension Command {
    static let providersCheck = Command(
        name: "providers check", summary: "report every problem in descriptor files", usage: "FILE...",
        argumentCount: 1...Int.max,
        details: "Each problem is one line: file, line, column, key and the fix. The exit status is 2 if there is any.",
        examples: ["providers check example.json", "providers check providers/*.json --json"], run: runCheck)
}

private func runCheck(_ invocation: Invocation) throws -> Int32 {
    var problems: [Problem] = []
    for file in invocation.arguments {
        do throws(InvalidFile) {
            let descriptor = try Descriptor.read(Catalog.listing(path: file).source(), auth: AuthSchemes.builtIn)
            for warning in descriptor.warnings { Console.note(warning.description) }
        } catch {
            problems += error.problems
        }
    }
    if invocation.has(.json) {
        try Console.print(JSONValue.array(problems.map(\.json)).text)
    } else {
        for file in invocation.arguments where !invocation.has(.quiet) && !problems.contains(where: { $0.file == file })
        {
            try Console.print("\(file): ok".printable)
        }
        for problem in problems { Console.note(problem.description) }
    }
    return problems.isEmpty ? 0 : 2
}

extension Problem {
    var json: JSONValue {
        [
            "file": .string(file), "line": JSONValue(line), "column": JSONValue(column), "key": JSONValue(key.nonEmpty),
            "message": .string(message),
        ]
    }
}
