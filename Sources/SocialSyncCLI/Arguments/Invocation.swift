import SocialSyncSupport

/// A command line, checked against its command.
struct Invocation: Sendable {
    /// Nil if none was named.
    private(set) var command: Command?
    /// The first word of a two-word command whose second is missing.
    private(set) var group: String?
    private(set) var arguments: [String] = []
    private var given: [String: [String]] = [:]

    init(_ words: [String], commands: [Command]) throws(Failure) {
        var rest = words[...]
        var takesOptions = true
        while let word = rest.popFirst() {
            if takesOptions, word == "--" {
                takesOptions = false
            } else if takesOptions, Self.isOption(word) {
                try readOption(word, rest: &rest)
            } else if command != nil {
                arguments.append(word)
            } else if word == "help", group == nil {
                given[Option.help.name] = [""]
            } else {
                try readCommandWord(word, commands: commands)
            }
        }
        guard let command, !has(.help), !has(.version), !command.argumentCount.contains(arguments.count) else { return }
        let extra = arguments.dropFirst(command.argumentCount.upperBound).first
        let fault = extra.map { "'\($0)' is one argument too many" } ?? "An argument is missing"
        throw Failure("\(fault). Usage: \(Product.name) \(command.name) \(command.usage)")
    }

    func has(_ option: Option) -> Bool { given[option.name] != nil }

    /// The last, if it was given more than once.
    func value(_ option: Option) -> String? { given[option.name]?.last }

    func values(_ option: Option) -> [String] { given[option.name] ?? [] }

    func duration(_ option: Option) throws(Failure) -> Duration? {
        try parsed(option, as: "a duration with its unit, such as 30s, 15m or 6h") {
            $0 == "0" ? .zero : Duration(parsing: $0)
        }
    }

    func count(_ option: Option) throws(Failure) -> Int? {
        try parsed(option, as: "a whole number") { UInt32($0).map(Int.init) }
    }

    func parsed<Result>(_ option: Option, as expected: String, by parse: (String) -> Result?) throws(Failure) -> Result?
    {
        guard let text = value(option) else { return nil }
        guard let result = parse(text) else { throw Failure("--\(option.name) takes \(expected), not '\(text)'.") }
        return result
    }

    /// The first argument, which must be one of a few words.
    func argument<Choice: CaseIterable & RawRepresentable<String>>(naming noun: String) throws(Failure) -> Choice {
        let word = arguments.first ?? ""
        let names = Choice.allCases.map(\.rawValue)
        guard let choice = names.spelling(of: word).flatMap(Choice.init) else {
            throw Failure("There is no \(noun) '\(word)'. \(names.suggestion(for: word))")
        }
        return choice
    }

    /// SQL that starts with a comment, and search words such as `-5`, are arguments.
    private static func isOption(_ word: String) -> Bool {
        let name = word.cut(at: "=").before
        return name.hasPrefix("-") && !name.contains(where: \.isWhitespace)
            && name.drop { $0 == "-" }.first?.isLetter == true
    }

    private mutating func readCommandWord(_ word: String, commands: [Command]) throws(Failure) {
        let name = group.map { "\($0) \(word)" } ?? word
        command = commands.first { $0.name == name }
        guard command == nil else { return }
        guard commands.contains(where: { $0.name.hasPrefix(name + " ") }) else {
            var known: [String] = []
            for (first, second) in commands.map({ $0.name.cut(at: " ") }) {
                guard group == nil || first == group else { continue }
                if let word = group == nil ? first : second, !known.contains(word) { known.append(word) }
            }
            throw Failure("There is no command '\(name)'. \(known.suggestion(for: word))")
        }
        group = name
    }

    private mutating func readOption(_ word: String, rest: inout ArraySlice<String>) throws(Failure) {
        let spelledOut = ["-h": "--help", "-v": "--verbose", "-q": "--quiet"][word] ?? word
        let (typed, attached) = spelledOut.cut(at: "=")
        let known = (command?.options ?? []) + Option.global
        guard let option = known.first(where: { "--\($0.name)" == typed }) else {
            let nearest = known.map(\.name).nearest(to: String(typed.drop { $0 == "-" }))
            let help = [Product.name, command?.name, "--help"].compactMap(\.self).joined(separator: " ")
            let place = command == nil ? " before the command" : ""
            throw Failure(
                "There is no option \(typed)\(place). " + (nearest.map { "Did you mean --\($0)?" } ?? "See '\(help)'."))
        }
        guard let valueName = option.value else {
            guard attached == nil else { throw Failure("\(typed) takes no value.") }
            given[option.name] = [""]
            return
        }
        guard var value = attached ?? rest.popFirst() else {
            throw Failure("\(typed) needs a value: \(typed) \(valueName).")
        }
        if !option.choices.isEmpty {
            guard let choice = option.choices.spelling(of: value) else {
                throw Failure("\(typed) does not take '\(value)'. \(option.choices.suggestion(for: value))")
            }
            value = choice
        }
        given[option.name, default: []].append(value)
    }
}
