import SocialSyncJSON
import SocialSyncSupport

/// The endpoints of API v2: their parameters and paging.
struct TwitterV2 {
    private static let paging = ["max_results", "pagination_token"]
    private static let bounds = ["since_id", "until_id", "start_time", "end_time"]
    private static let tokenPrefix = "7140"

    let call: Call
    let world: TwitterWorld

    var endpoints: [TwitterEndpoint] {
        var bookmarks = endpoint("users/*/bookmarks", 180, nil, scope: "bookmark.read") {
            try saved(.bookmarks, of: own($0, viewer: $1), fewest: 1)
        }
        bookmarks.acceptsOAuth1 = false
        return [
            bookmarks,
            endpoint("users/me", 75, nil) { _, viewer in try profile(Person(index: viewer ?? 0)) },
            endpoint("users/by/username/*", 900, 300) { name, _ in
                guard let person = Person.onTwitter(handle: name) else { throw Self.missing("user", name, "username") }
                return try profile(person)
            },
            endpoint("users/*/tweets", 900, 10000) { id, _ in try timeline(world.posts(by: user(id)), also: ["exclude"])
            },
            endpoint("users/*/mentions", 300, 450) { id, _ in try timeline(world.mentions(of: user(id))) },
            endpoint("users/*/timelines/reverse_chronological", 180, nil) {
                try timeline(
                    world.home(of: own($0, viewer: $1), now: call.now), also: ["exclude"], fewest: 1, usual: 100)
            },
            endpoint("users/*/liked_tweets", 75, nil, scope: "like.read") { id, _ in
                try saved(.likes, of: user(id), fewest: 5)
            },
            endpoint("users/*/followers", 300, 300, scope: "follows.read") { id, _ in
                try people(world.followers(of: user(id)), most: 1000)
            },
            endpoint("users/*/following", 300, 300, scope: "follows.read") { id, _ in
                try people(world.targets(.follows, of: user(id)), most: 1000)
            },
            endpoint("users/*/owned_lists", 15, 15, scope: "list.read") { try lists(of: user($0), viewer: $1) },
            endpoint("lists/*/members", 900, 900, scope: "list.read") { id, viewer in
                guard let list = Self.lists(seenBy: viewer).first(where: { String($0.id) == id }) else {
                    throw Self.missing("list", id, "id")
                }
                return try people(list.members.reversed().map { ($0, $0) }, most: 100)
            },
        ]
    }

    private func endpoint(
        _ path: String, _ userLimit: Int, _ appLimit: Int?, scope: String = "", answer: @escaping TwitterEndpoint.Answer
    ) -> TwitterEndpoint {
        TwitterEndpoint(
            path: "/2/" + path, userLimit: userLimit, appLimit: appLimit,
            scopes: words("tweet.read users.read " + scope),
            answer: answer)
    }

    private func user(_ id: String) throws -> Int {
        guard (1...19).contains(id.count), id.utf8.allSatisfy(\.isDigit) else { throw TwitterErrors.invalid("id") }
        guard let person = Person.onTwitter(id: id) else { throw Self.missing("user", id, "id") }
        return person.index
    }

    private func own(_ id: String, viewer: Int?) throws -> Int {
        guard let viewer, try user(id) == viewer else { throw TwitterErrors.forbidden }
        return viewer
    }

    private func profile(_ person: Person) throws -> JSONValue {
        ["data": try TwitterFields(call, world, about: .users, also: []).user(person)]
    }

    private func timeline(_ all: [Tweet], also: [String] = [], fewest: Int = 5, usual: Int = 10) throws -> JSONValue {
        let fields = try TwitterFields(call, world, about: .tweets, also: Self.paging + Self.bounds + also)
        let since = try call.number("since_id", in: 0...Int.max, or: TwitterErrors.invalid) ?? 0
        let until = try call.number("until_id", or: TwitterErrors.invalid) ?? .max
        let start = try time("start_time") ?? .distantPast
        let end = try time("end_time") ?? .distantFuture
        let excluded = try call.names("exclude", among: "retweets replies")
        var tweets = all.filter { $0.id > since && $0.id < until && $0.time >= start && $0.time < end }
        if excluded.contains("retweets") { tweets.removeAll { $0.target(.retweeted) != nil } }
        if excluded.contains("replies") { tweets.removeAll { $0.target(.repliedTo) != nil } }
        let (ids, meta) = try page(of: tweets.map { ($0.id, $0.id) }, sizes: fewest...100, usual: usual)
        let ends: JSONValue = [
            "newest_id": JSONValue(ids.first.map(String.init)), "oldest_id": JSONValue(ids.last.map(String.init)),
        ]
        return fields.tweets(ids).adding(["meta": meta.adding(ends.droppingNulls)])
    }

    private func saved(_ relation: TwitterWorld.Relation, of user: Int, fewest: Int) throws -> JSONValue {
        let fields = try TwitterFields(call, world, about: .tweets, also: Self.paging)
        let (ids, meta) = try page(of: world.targets(relation, of: user), sizes: fewest...100)
        // Bookmarks asked for by the hundred are reported to end early, with no token.
        let endsEarly = relation == .bookmarks && call["max_results"] == "100"
        return fields.tweets(ids).adding(["meta": endsEarly ? meta.keeping(["result_count"]) : meta])
    }

    private func people(_ rows: TwitterWorld.Ranked, most: Int) throws -> JSONValue {
        let fields = try TwitterFields(call, world, about: .users, also: Self.paging)
        let (indexes, meta) = try page(of: rows, sizes: 1...most)
        return Self.reply(indexes.map { fields.user(Person(index: $0)) }, meta: meta)
    }

    private func lists(of user: Int, viewer: Int?) throws -> JSONValue {
        let fields = try TwitterFields(call, world, about: .lists, also: Self.paging)
        let lists = user == 0 ? Self.lists(seenBy: viewer) : []
        let (ids, meta) = try page(of: lists.map { ($0.id, $0.id) }, sizes: 1...100)
        let reply = Self.reply(lists.filter { ids.contains($0.id) }.map(fields.list), meta: meta)
        let expandsOwner = !ids.isEmpty && fields.expansions.contains("owner_id")
        return reply.adding(expandsOwner ? ["includes": ["users": [fields.user(Person(index: user))]]] : [:])
    }

    private func page(of rows: TwitterWorld.Ranked, sizes: ClosedRange<Int>, usual: Int = 100) throws -> (
        [Int], JSONValue
    ) {
        let asked = try call.number("max_results", in: sizes, or: TwitterErrors.invalid) ?? usual
        let start = try call["pagination_token"].map { token in
            guard token.hasPrefix(Self.tokenPrefix), let rank = Int(token.dropFirst(Self.tokenPrefix.count), radix: 36)
            else { throw TwitterErrors.invalid("pagination_token") }
            return rank
        }
        let (ids, next) = call.page(of: rows, from: start, asked: asked)
        let token = next.map { Self.tokenPrefix + String($0, radix: 36) }
        let meta: JSONValue = ["result_count": JSONValue(ids.count), "next_token": JSONValue(token)]
        return (ids, meta.droppingNulls)
    }

    private func time(_ name: String) throws -> Instant? {
        guard let text = call[name] else { return nil }
        guard let time = Instant(parsing: text), time.description == text else { throw TwitterErrors.invalid(name) }
        return time
    }

    private static func lists(seenBy viewer: Int?) -> [TwitterWorld.List] {
        TwitterWorld.lists.filter { viewer == 0 || !$0.isPrivate }
    }

    private static func reply(_ records: [JSONValue], meta: JSONValue) -> JSONValue {
        records.isEmpty ? ["meta": meta] : ["data": .array(records), "meta": meta]
    }

    private static func missing(_ resource: String, _ id: String, _ parameter: String) -> Refusal {
        Refusal(200, ["errors": [TwitterErrors.missing(resource, id, parameter: parameter)]])
    }
}
