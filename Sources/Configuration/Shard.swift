import SocialSyncDescriptors
import SocialSyncSupport

/// One of several workers that divide a config's accounts among them.
package struct Shard: Equatable, Sendable, CustomStringConvertible {
    package static let largestCount = 1024

    /// From 0.
    package let index: Int
    package let count: Int

    /// Reads `I/N`.
    package init?(parsing text: String) {
        let (first, second) = text.cut(at: "/")
        guard let index = Int(first), let count = second.flatMap({ Int($0) }), (1...Self.largestCount).contains(count),
            (0..<count).contains(index)
        else { return nil }
        self.index = index
        self.count = count
    }

    /// Rendezvous hashing: the shard that scores highest for the name wins, so a new shard takes accounts from the
    /// others and none move between them. Users' files depend on these scores, so they must never change.
    package init(holding account: String, of count: Int) {
        let name = Fingerprint([account])
        let scores = (0..<count).map { index in
            var score = name
            score.add(index)
            // One round leaves the scores of neighbouring indexes related.
            score.add(0)
            return score.value
        }
        index = scores.indices.max { scores[$0] < scores[$1] } ?? 0
        self.count = count
    }

    package var description: String { "\(index)/\(count)" }
}

extension Config {
    /// Keeps the shard's accounts, and gives it files of its own: `social.db` becomes `social.shard-2.db`.
    package mutating func narrow(to shard: Shard) {
        let stem = Paths.droppingExtension(database)
        database = "\(stem).shard-\(shard.index)" + (database.dropFirst(stem.count).nonEmpty ?? ".db")
        self.shard = shard
        shardCount = shard.count
        accountsElsewhere = accounts.map(\.name).filter { Shard(holding: $0, of: shard.count) != shard }
        let others = Set(accountsElsewhere)
        accounts.removeAll { others.contains($0.name) }
    }

    /// Whether some shard has kept a database or credentials beside where this config's own would be.
    package var hasShardFiles: Bool {
        let start = Paths.name(of: Paths.droppingExtension(database)) + ".shard-"
        return Files.names(in: Paths.folder(of: database)).contains { $0.hasPrefix(start) }
    }
}
