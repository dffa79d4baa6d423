import SocialSyncSupport

/// The texts that a `replace` step looks for, as a tree of their bytes, so that a long list costs no more at each
/// place in a text than a short one.
struct Replacements {
    private struct Branch: Hashable {
        let node: Int
        let byte: UInt8
    }

    /// Leads from a node to the next. The root is node 0.
    private var branches: [Branch: Int] = [:]
    /// What replaces the text that ends at a node.
    private var replacements: [Int: String] = [:]
    /// Most bytes start no match, and this tells so without hashing.
    private var isFirstByte = [Bool](repeating: false, count: 256)

    /// Works out `find` and `replacement` for each member of `list`, or just once.
    init(in list: Value?, find: Value, with replacement: Value, scope: Scope) {
        var scopes = [scope]
        if let list { scopes = (list.datum(in: scope)?.members ?? []).map { scope.at($0.asNode) } }
        for scope in scopes {
            // Only a replacement that is written as "" deletes. One that is merely absent changes nothing.
            guard let old = find.text(in: scope), let new = replacement.isEmptyText ? "" : replacement.text(in: scope)
            else { continue }
            add(old, replacedBy: new)
        }
    }

    private mutating func add(_ old: String, replacedBy new: String) {
        guard let first = old.utf8.first else { return }
        isFirstByte[Int(first)] = true
        var node = 0
        for byte in old.utf8 {
            let branch = Branch(node: node, byte: byte)
            node = branches[branch] ?? branches.count + 1
            branches[branch] = node
        }
        if replacements[node] == nil { replacements[node] = new }
    }

    /// In one pass and longest first, so that one short link never eats the start of another.
    func applied(to text: String) -> String {
        guard !branches.isEmpty else { return text }
        var rest = text.bytes[...]
        var result: [UInt8] = []
        while let byte = rest.first {
            if isFirstByte[Int(byte)], let match = longestMatch(atStartOf: rest) {
                result += match.replacement.utf8
                rest = rest[match.end...]
            } else {
                result.append(rest.removeFirst())
            }
        }
        return String(utf8: result)
    }

    private func longestMatch(atStartOf text: ArraySlice<UInt8>) -> (replacement: String, end: Int)? {
        var longest: (replacement: String, end: Int)?
        var node = 0
        for index in text.indices {
            guard let next = branches[Branch(node: node, byte: text[index])] else { break }
            node = next
            if let replacement = replacements[node] { longest = (replacement, index + 1) }
        }
        return longest
    }
}

extension Value {
    fileprivate var isEmptyText: Bool {
        if case .template(let template) = self { template.parts.isEmpty } else { false }
    }
}
