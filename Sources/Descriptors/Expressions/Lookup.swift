/// A list elsewhere in a reply, and what identifies each of its members.
package final class Lookup: Sendable {
    private let list: Value
    private let identifier: Value

    init(list: Value, identifier: Value) {
        self.list = list
        self.identifier = identifier
    }

    /// Of two members with one identifier, the first counts.
    func table(in scope: Scope) -> [String: Datum] {
        var table: [String: Datum] = [:]
        for member in list.datum(in: scope.at(scope.page))?.members ?? [] {
            if let key = identifier.text(in: scope.at(member.node)), table[key] == nil { table[key] = member }
        }
        return table
    }
}
