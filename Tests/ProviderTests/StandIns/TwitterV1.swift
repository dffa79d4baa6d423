import SocialSyncJSON
import SocialSyncSupport

@testable import SocialSyncDemoProviders

/// The endpoints of API v1.1, which ignores parameters that it does not know.
struct TwitterV1 {
    let call: Call
    let world: TwitterWorld

    var endpoints: [TwitterEndpoint] {
        [
            endpoint("account/verify_credentials", 75, isOwn: true) { index in
                let latest = isSet("skip_status") ? nil : world.posts(by: index).first
                return user(index).adding(latest.map { ["status": status($0)] } ?? [:])
            },
            endpoint("statuses/user_timeline", 900) { try timeline(world.posts(by: $0)) },
            endpoint("statuses/home_timeline", 15, isOwn: true) { try timeline(world.home(of: $0, now: call.now)) },
            endpoint("statuses/mentions_timeline", 75, isOwn: true) { try timeline(world.mentions(of: $0)) },
            endpoint("favorites/list", 75) { index in
                try timeline(world.targets(.likes, of: index).map(\.id).sorted(by: >).compactMap { world.tweets[$0] })
            },
            endpoint("followers/list", 15) { try people(world.followers(of: $0)) },
            endpoint("friends/list", 15) { try people(world.targets(.follows, of: $0)) },
        ]
    }

    /// `answer` is given the user whom the call names, or else the caller. An own endpoint is always the caller's.
    private func endpoint(
        _ path: String, _ limit: Int, isOwn: Bool = false, answer: @escaping (Int) throws -> JSONValue
    ) -> TwitterEndpoint {
        TwitterEndpoint(path: "/1.1/\(path).json", userLimit: limit, appLimit: isOwn ? nil : limit) { _, viewer in
            var subject = viewer
            if !isOwn, let id = call["user_id"] { subject = Person.onTwitter(id: id)?.index }
            if !isOwn, let name = call["screen_name"] { subject = Person.onTwitter(handle: name)?.index }
            guard let subject else { throw TwitterErrors.noSuchPage }
            return try answer(subject)
        }
    }

    private func timeline(_ tweets: [Tweet]) throws -> JSONValue {
        let since = try call.number("since_id", or: Self.invalid) ?? 0
        let newest = try call.number("max_id", or: Self.invalid) ?? .max
        var page = Array(tweets.filter { $0.id > since && $0.id <= newest }.prefix(call.pageSize(asked: try count())))
        // Filters apply after the count, so a short page is not the end.
        if isSet("exclude_replies") { page.removeAll { $0.target(.repliedTo) != nil } }
        if call["include_rts"] != nil, !isSet("include_rts") { page.removeAll { $0.target(.retweeted) != nil } }
        return .array(page.map { status($0) })
    }

    private func people(_ rows: TwitterWorld.Ranked) throws -> JSONValue {
        let cursor = try call.number("cursor", in: -1...Int.max, or: Self.invalid) ?? -1
        let (indexes, next) = call.page(of: rows, from: cursor == -1 ? nil : cursor, asked: try count())
        return [
            "users": .array(indexes.map(user)), "next_cursor": JSONValue(next ?? 0), "next_cursor_str": "\(next ?? 0)",
            "previous_cursor": 0, "previous_cursor_str": "0", "total_count": .null,
        ]
    }

    private func count() throws -> Int { min(try call.number("count", or: Self.invalid) ?? 20, 200) }
    private func isSet(_ name: String) -> Bool { ["true", "t", "1"].contains(call[name]) }
    private static func invalid(_ name: String) -> Refusal {
        TwitterErrors.coded(400, 44, "\(name) parameter is invalid.")
    }
}

// MARK: The JSON of each kind of record

extension TwitterV1 {
    private func user(_ index: Int) -> JSONValue {
        let person = Person(index: index)
        let counts = world.counts(of: person)
        return id(person.twitterID).adding([
            "name": .string(person.name), "screen_name": .string(person.handle()), "location": .string(person.place),
            "description": .string(person.bio), "url": .null, "protected": false, "verified": false,
            "followers_count": JSONValue(counts.followers), "friends_count": JSONValue(counts.following),
            "statuses_count": JSONValue(counts.posts), "created_at": "Fri Oct 30 08:00:00 +0000 2015",
            "profile_image_url_https": .string(person.portrait),
        ])
    }

    private func status(_ tweet: Tweet) -> JSONValue {
        let isExtended = call["tweet_mode"] == "extended"
        let text = TweetText(tweet, limit: isExtended ? 280 : 140)
        let author = isSet("trim_user") ? id(Person(index: tweet.author).twitterID) : user(tweet.author)
        let own: JSONValue = [
            "created_at": date(tweet.time), isExtended ? "full_text" : "text": .string(text.text),
            "truncated": .bool(text.isCut && !isExtended), "entities": entities(in: text), "user": author,
            "source": "<a href=\"https://example.org\" rel=\"nofollow\">Sandbox</a>", "lang": .string(tweet.language),
            "is_quote_status": .bool(tweet.target(.quoted) != nil), "retweet_count": JSONValue(tweet.repostCount),
            "favorite_count": JSONValue(tweet.likeCount),
        ]
        func joined(_ kind: Tweet.Reference) -> JSONValue {
            tweet.target(kind).flatMap { world.tweets[$0] }.map(status) ?? .null
        }
        let media = text.entities(.photo) { photo($0, of: tweet) }
        let hasPhoto = text.entities.contains { $0.kind == .photo }
        let nested: JSONValue = [
            "retweeted_status": joined(.retweeted), "quoted_status": joined(.quoted),
            "extended_entities": hasPhoto ? ["media": media] : .null,
        ]
        let repliedUser = world.parent(of: tweet).map { Person(index: $0.author).twitterID }
        return id(tweet.id).adding(own).adding(id(tweet.target(.repliedTo), named: "in_reply_to_status_id"))
            .adding(id(repliedUser, named: "in_reply_to_user_id"))
            .adding(nested.adding(id(tweet.target(.quoted), named: "quoted_status_id")).droppingNulls)
    }

    private func entities(in text: TweetText) -> JSONValue {
        [
            "hashtags": text.entities(.hashtag) { ["text": .string($0.value), "indices": indices($0)] }, "symbols": [],
            "user_mentions": text.entities(.mention) { ["screen_name": .string($0.value), "indices": indices($0)] },
            "urls": text.entities(.link, json: link),
        ]
    }

    private func link(_ entity: TweetText.Entity) -> JSONValue {
        [
            "url": .string(entity.word), "expanded_url": .string(entity.value), "display_url": entity.displayAddress,
            "indices": indices(entity),
        ]
    }

    private func photo(_ entity: TweetText.Entity, of tweet: Tweet) -> JSONValue {
        id(tweet.id - 1).adding(link(entity)).adding(["type": "photo", "media_url_https": .string(tweet.photoAddress)])
            .adding(isSet("include_ext_alt_text") ? ["ext_alt_text": JSONValue(tweet.photo)] : [:])
    }

    private func indices(_ entity: TweetText.Entity) -> JSONValue { [JSONValue(entity.start), JSONValue(entity.end)] }

    /// An id goes out twice, as a number and as text.
    private func id(_ id: Int?, named name: String = "id") -> JSONValue {
        [name: JSONValue(id), name + "_str": JSONValue(id.map(String.init))]
    }

    /// Such as `Fri May 01 09:30:00 +0000 2020`.
    private func date(_ time: Instant) -> JSONValue {
        let parts = words(time.httpDate)
        return "\(parts[0].dropLast()) \(parts[2]) \(parts[1]) \(parts[4]) +0000 \(parts[3])"
    }
}
