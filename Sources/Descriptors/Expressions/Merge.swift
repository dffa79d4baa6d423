import SocialSyncJSON

/// Two lists of one record that describe the same things, such as a gallery's order and its files.
package struct Merge: Sendable {
    private let list: Value
    private let identifier: Value
    private let key: Value

    init?(_ section: Section, values: ValueReader) {
        let list = values.value(section.required("in"))
        let identifier = values.value(section.required("by"))
        let key = values.value(section.required("key"))
        guard let list, let identifier, let key else { return nil }
        self.list = list
        self.identifier = identifier
        self.key = key
    }

    /// Gives each member the fields of its match. Its own come first, and of two with one name a path reads the first.
    func applied(to datum: Datum, in scope: Scope) -> Datum? {
        let table = Lookup.table(of: list.datum(in: scope), by: identifier, in: scope)
        return datum.mapMembers { member in
            guard let own = member.node, let key = key.text(in: scope.at(own)), let match = table[key]?.node else {
                return member
            }
            let fields = (own.members + match.members).map { (name: $0.name, value: JSONValue($0.value)) }
            return Datum(try? JSONNode(parsing: JSONValue.object(fields).text.bytes))
        }
    }
}
