import SocialSyncSupport

struct Tweet {
    enum Reference: String {
        case retweeted, quoted
        case repliedTo = "replied_to"
    }

    var id = 0
    let author: Int
    let time: Instant
    /// Plain, with links in full.
    var text: String
    var reference: (kind: Reference, id: Int)?
    /// The alt text of its picture.
    var photo: String?

    var mediaKey: String { "3_\(id - 1)" }
    var photoAddress: String { "https://img.example/\(mediaKey).jpg" }
    var language: String { text.unicodeScalars.contains { (0x3040...0x30FF).contains($0.value) } ? "ja" : "en" }
    var likeCount: Int { reference?.kind == .retweeted ? 0 : id % 47 }
    var repostCount: Int { id % 7 }

    func target(_ kind: Reference) -> Int? { reference?.kind == kind ? reference?.id : nil }
}

/// Who posted, liked and followed what. People are known by their `Person` index.
struct TwitterWorld {
    enum Relation { case likes, bookmarks, follows }

    struct List {
        let id: Int
        let name, description: String
        let isPrivate: Bool
        let members: [Int]
    }

    /// Lists run from the highest rank down. A page token is a rank, so it outlives additions and removals.
    typealias Ranked = [(rank: Int, id: Int)]

    static let population = 99
    /// The first user's.
    static let lists = [
        List(id: 1_700_000_000_000_000_056, name: "Map makers", description: "", isPrivate: true, members: [2, 9, 16]),
        List(
            id: 1_700_000_000_000_000_055, name: "Bakers", description: "Crumb shots & advice", isPrivate: false,
            members: [1, 3, 10, 17, 24, 31]),
    ]

    var tweets: [Int: Tweet] = [:]
    private var ties: [(relation: Relation, from: Int, to: Int, rank: Int)] = []
    /// Odd and above 2^53, so that a client that passes ids through a Double corrupts them.
    private var lastID = 2_050_000_000_000_000_101
    private var lastRank = 1_650_000_000_000_000_000

    @discardableResult
    mutating func publish(_ draft: Tweet) -> Int {
        lastID += 4_194_304_006
        var tweet = draft
        tweet.id = lastID
        tweets[lastID] = tweet
        return lastID
    }

    mutating func tie(_ relation: Relation, from: Int, to: Int) {
        untie(relation, from: from, to: to)
        lastRank += 1
        ties.append((relation, from, to, lastRank))
    }

    mutating func untie(_ relation: Relation, from: Int, to: Int) {
        ties.removeAll { $0.relation == relation && $0.from == from && $0.to == to }
    }

    /// The posts that a user likes or saved, or the people they follow, latest first.
    func targets(_ relation: Relation, of user: Int) -> Ranked {
        ties.reversed().filter {
            $0.relation == relation && $0.from == user && (relation == .follows || tweets[$0.to] != nil)
        }
        .map { ($0.rank, $0.to) }
    }

    func followers(of user: Int) -> Ranked {
        ties.reversed().filter { $0.relation == .follows && $0.to == user }.map { ($0.rank, $0.from) }
    }

    func parent(of tweet: Tweet) -> Tweet? { tweet.target(.repliedTo).flatMap { tweets[$0] } }

    /// Only the first user's ties are all known, so the others' counts are padded.
    func counts(of person: Person) -> (followers: Int, following: Int, posts: Int) {
        guard person.index == 0 else { return (40 + person.index * 37, 25 + person.index * 3, 100 + person.index * 19) }
        return (followers(of: 0).count, targets(.follows, of: 0).count, tweets.values.count { $0.author == 0 })
    }

    func posts(by user: Int) -> [Tweet] { timeline(reach: 3200) { $0.author == user } }

    func mentions(of user: Int) -> [Tweet] {
        let mention = "@" + Person(index: user).handle()
        return timeline(reach: 800) { $0.author != user && $0.text.split(separator: " ").contains(mention[...]) }
    }

    func home(of user: Int, now: Instant) -> [Tweet] {
        let authors = Set(targets(.follows, of: user).map(\.id) + [user])
        return timeline(reach: 800) { authors.contains($0.author) && now - $0.time <= .days(7) }
    }

    private func timeline(reach: Int, where isIncluded: (Tweet) -> Bool) -> [Tweet] {
        Array(tweets.values.filter(isIncluded).sorted { $0.id > $1.id }.prefix(reach))
    }
}

extension Call {
    /// The ids on the page that starts at `rank`, and the rank at which the next one starts.
    func page(of rows: TwitterWorld.Ranked, from rank: Int?, asked: Int) -> (ids: [Int], next: Int?) {
        let rest = rows.drop { $0.rank > rank ?? .max }
        let size = pageSize(asked: asked)
        return (rest.prefix(size).map(\.id), rest.dropFirst(size).first?.rank)
    }
}

extension Person {
    private static let firstTwitterID = 4_100_000_001

    var twitterID: Int { Self.firstTwitterID + index }

    static func onTwitter(id: String) -> Person? { onTwitter { String($0.twitterID) == id } }
    static func onTwitter(handle: String) -> Person? { onTwitter { $0.handle() == handle.lowercased() } }

    private static func onTwitter(where matches: (Person) -> Bool) -> Person? {
        (0..<TwitterWorld.population).lazy.map(Person.init).first(where: matches)
    }
}
