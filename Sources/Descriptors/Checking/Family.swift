import SocialSyncSupport

/// Objects by name that may inherit each other's keys with `extends`: a descriptor's shapes, or its streams.
struct Family {
    let members: [(name: String, field: Field)]
    private let noun: String

    init(_ field: Field?, noun: String) {
        members = field?.members() ?? []
        self.noun = noun
    }

    func index(of reference: Field) -> Int? {
        let name = reference.name(from: members.map(\.name), noun: noun)
        return members.firstIndex { $0.name == name }
    }

    /// The member's own object, then those that it extends.
    func lineage(of index: Int) -> [Field] {
        var chain = [index]
        var reference = members[index].field["extends"]
        while let base = reference.flatMap(self.index) {
            guard !chain.contains(base) else {
                reference?.report("these \(noun)s extend each other in a cycle. Remove one 'extends'.")
                break
            }
            chain.append(base)
            reference = members[base].field["extends"]
        }
        return chain.map { members[$0].field }
    }

    /// A key of its own replaces an inherited one, and null removes it. Those in `ownKeys` are never inherited.
    func section(of index: Int, _ vocabulary: Vocabulary, ownKeys: [String] = []) -> Section? {
        guard var section = members[index].field.section(vocabulary) else { return nil }
        let lineage = lineage(of: index)
        for key in vocabulary.keys where !ownKeys.contains(key) {
            section.fields[key] = lineage.first { $0.settles(key) }?[key]
        }
        return section
    }
}

extension Field {
    /// An item has a column `description`. Fixed text there is a comment, as it is in every other object.
    fileprivate func settles(_ key: String) -> Bool {
        guard let value = node[key] else { return false }
        return key != "description" || value.string.map { $0.hasPrefix("$") || $0.contains("{") } != false
    }
}
