/// A list elsewhere in a reply, and what identifies each of its members.
package final class Lookup: Sendable {
    private let list: Value
    private let identifier: Value

    init(list: Value, identifier: Value) {
        self.list = list
        self.identifier = identifier
    }

    func table(in scope: Scope) -> [String: Datum] {
        Self.table(of: list.datum(in: scope.at(scope.page)), by: identifier, in: scope)
    }

    /// Of two members with one identifier, the first counts.
    static func table(of list: Datum?, by identifier: Value, in scope: Scope) -> [String: Datum] {
        var table: [String: Datum] = [:]
        for member in list?.members ?? [] {
            if let key = identifier.text(in: scope.at(member.node)), table[key] == nil { table[key] = member }
        }
        return table
    }
}
