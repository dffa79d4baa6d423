import SocialSyncJSON
import SocialSyncSupport

/// A value in a config or descriptor. Reading it as the wrong type reports a problem and gives nil, so that one pass
/// finds every mistake.
package struct Field: Sendable {
    package let source: Source
    package let node: JSONNode
    /// Such as `accounts.vinyl.streams[0]`.
    package let key: String

    package func report(_ message: String) { source.report(message, key: key, at: node.range.lowerBound) }

    /// For a mistake that does not stop the file from being used.
    package func warn(_ message: String) {
        source.report(message, key: key, at: node.range.lowerBound, isWarning: true)
    }

    /// Reports, for use where a reader returns nil.
    package func refuse<Result>(_ message: String) -> Result? {
        report(message)
        return nil
    }

    /// A number is taken as it was written.
    package func text() -> String? { node.text ?? refuse("expected text in double quotes.") }

    package func bool() -> Bool? { node.text.flatMap { Bool($0.lowercased()) } ?? refuse("expected true or false.") }

    package func int(in range: ClosedRange<Int>) -> Int? {
        if let number = node.int, range.contains(number) { return number }
        return refuse("expected a whole number from \(range.lowerBound) to \(range.upperBound).")
    }

    package func duration(atLeast least: Duration = .zero) -> Duration? {
        guard let duration = node.text.flatMap(Duration.init(parsing:)) else {
            return refuse("expected a duration with its unit, such as \"30s\", \"15m\", \"6h\" or \"1d\".")
        }
        return duration >= least ? duration : refuse("expected a duration above zero.")
    }

    /// One of `names`, typed in any letter case.
    package func name(from names: [String], noun: String = "value") -> String? {
        guard let text = text() else { return nil }
        return names.spelling(of: text) ?? refuse("unknown \(noun) '\(text)'. \(names.suggestion(for: text))")
    }

    package func choice<Choice: RawRepresentable<String> & CaseIterable>() -> Choice? {
        name(from: Choice.allCases.map(\.rawValue)).flatMap(Choice.init)
    }

    /// A lone value counts as a list of one.
    package func list() -> [Field] {
        guard node.kind == .array else { return [self] }
        return node.elements.enumerated().map { element($0, $1) }
    }

    package func texts() -> [String] { list().compactMap { $0.text() } }

    /// An object whose keys the writer chooses. Null members are left out.
    package func members() -> [(name: String, field: Field)] {
        if node.kind != .object { report("expected an object, in { and }.") }
        return node.members.filter { $0.value.kind != .null }.map { ($0.name, child($0.name, $0.value)) }
    }

    /// An object with fixed keys. Any other key is reported.
    package func section(_ vocabulary: Vocabulary) -> Section? {
        guard node.kind == .object else { return refuse("expected \(vocabulary.noun): an object, in { and }.") }
        var fields: [String: Field] = [:]
        for (name, key, value) in node.members {
            if vocabulary.keys.contains(name) {
                if value.kind != .null { fields[name] = child(name, value) }
            } else if name != "description", name != "$schema" {
                source.report(vocabulary.complaint(about: name), key: child(name, value).key, at: key.range.lowerBound)
            }
        }
        return Section(field: self, fields: fields)
    }

    /// One member, read without checking the others.
    package subscript(name: String) -> Field? { node[name].flatMap { $0.kind == .null ? nil : child(name, $0) } }

    /// An empty object in place of a member that was left out, for a reader that has defaults for all its keys.
    package func emptyMember(_ name: String) throws(InvalidFile) -> Field {
        child(name, try Source(file: source.file, bytes: "{}".bytes).root().node)
    }

    func child(_ name: String, _ node: JSONNode) -> Field {
        Field(source: source, node: node, key: key.isEmpty ? name : "\(key).\(name)")
    }

    func element(_ index: Int, _ node: JSONNode) -> Field { Field(source: source, node: node, key: "\(key)[\(index)]") }
}

/// An object whose keys have been checked. A null member counts as left out.
package struct Section: Sendable {
    package let field: Field
    package internal(set) var fields: [String: Field]

    package subscript(key: String) -> Field? { fields[key] }

    package func required(_ key: String) -> Field? { fields[key] ?? field.refuse("'\(key)' is missing. Add it.") }

    /// Reports any of `keys` that is present.
    package func forbid(_ keys: [String], because reason: String) {
        for key in keys where fields[key] != nil {
            if let own = field[key] {
                own.report("misplaced key: \(reason).")
            } else {
                field.report("it inherits '\(key)', but \(reason). Add \"\(key)\": null.")
            }
        }
    }
}
