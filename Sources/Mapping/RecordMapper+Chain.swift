import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncRecords

/// Maps a list of posts, oldest first, of which each quotes the one before.
extension RecordMapper {
    /// Records are stored by recursion, so a reply must not choose how deep they nest.
    private static let longestChain = 100

    /// Returns the last post, through which the others are reached. Of a chain that is too long, the posts just after
    /// the first are left out.
    func chain(_ choice: ShapeChoice, of ownerID: String, in scope: Scope, depth: Int, keepsRaw: Bool) -> Record? {
        let shape = shapes[choice.shape]
        let scopes = (choice.from.datum(in: scope)?.members ?? []).map { scope.at($0.asNode) }
        let ids = Self.ids(of: scopes, by: shape, ownerID: ownerID)
        var last: Record?
        for index in scopes.indices where index == 0 || index > scopes.count - Self.longestChain {
            last = try? record(
                ids[index], by: shape, in: scopes[index], depth: depth, keepsRaw: keepsRaw, quoting: last)
        }
        return last
    }

    /// A post with no id is named after the next that has one, so that every chain through that post names it alike.
    private static func ids(of scopes: [Scope], by shape: Shape, ownerID: String) -> [String] {
        var nextID = ownerID
        var ids: [String] = []
        for (index, scope) in scopes.enumerated().reversed() {
            let own = shape.id.datum(in: scope)?.identifier
            ids.append(own ?? "\(nextID)/\(index + 1)")
            nextID = own ?? nextID
        }
        return ids.reversed()
    }
}
