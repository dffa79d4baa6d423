import SocialSyncJSON
import SocialSyncSupport

/// Writes v2 records with only the fields and expansions that a call asks for.
struct TwitterFields {
    enum Subject { case tweets, users, lists }

    private static let tweetFields = """
        article attachments author_id card_uri community_id context_annotations conversation_id created_at \
        display_text_range edit_controls edit_history_tweet_ids entities geo id in_reply_to_user_id lang note_tweet \
        possibly_sensitive public_metrics referenced_tweets reply_settings source text withheld
        """
    private static let userFields = """
        created_at description entities id location most_recent_tweet_id name pinned_tweet_id profile_banner_url \
        profile_image_url protected public_metrics url username verified verified_type withheld
        """
    private static let mediaFields =
        "alt_text duration_ms height media_key preview_image_url public_metrics type url variants width"
    private static let pollFields = "duration_minutes end_datetime id options voting_status"
    private static let listFields = "created_at description follower_count id member_count name owner_id private"
    private static let tweetExpansions = """
        article.cover_media article.media_entities attachments.media_keys attachments.poll_ids author_id \
        edit_history_tweet_ids entities.mentions.username geo.place_id in_reply_to_user_id referenced_tweets.id \
        referenced_tweets.id.attachments.media_keys referenced_tweets.id.author_id
        """

    let expansions: Set<String>
    private let world: TwitterWorld
    private let ofTweets, ofUsers, ofMedia, ofLists: Set<String>

    /// Refuses unknown names, and any parameter that is neither about fields nor in `also`.
    init(_ call: Call, _ world: TwitterWorld, about subject: Subject, also: [String]) throws {
        let (parameters, expandable) =
            switch subject {
            case .tweets: ("tweet.fields media.fields poll.fields place.fields", Self.tweetExpansions)
            case .users: ("tweet.fields", "pinned_tweet_id")
            case .lists: ("list.fields", "owner_id")
            }
        var allowed = Set(words(parameters) + ["expansions", "user.fields"] + also)
        for (name, _) in call.request.url.parameters.pairs where !name.hasPrefix("oauth_") {
            guard allowed.remove(name) != nil else { throw TwitterErrors.invalid(name) }
        }
        self.world = world
        expansions = try call.names("expansions", among: expandable)
        // An expansion brings the field that it joins on.
        let joins = expansions.map { $0.cut(at: ".").before }
        ofTweets = try call.names("tweet.fields", among: Self.tweetFields).union(
            ["id", "text", "edit_history_tweet_ids"] + joins)
        ofUsers = try call.names("user.fields", among: Self.userFields).union(["id", "name", "username"])
        ofMedia = try call.names("media.fields", among: Self.mediaFields).union(["media_key", "type"])
        // Nobody here has made a poll, but a wrong name is refused all the same.
        _ = try call.names("poll.fields", among: Self.pollFields)
        ofLists = try call.names("list.fields", among: Self.listFields).union(["id", "name"] + joins)
    }

    /// `data`, `includes` and `errors`, each left out if it is empty.
    func tweets(_ ids: [Int]) -> JSONValue {
        let page = ids.compactMap { world.tweets[$0] }
        let follows = expansions.contains { $0.hasPrefix("referenced_tweets.id") }
        let targets = follows ? Set(page.compactMap { $0.reference?.id }).sorted() : []
        let joined = targets.compactMap { world.tweets[$0] }
        func expanded(_ name: String) -> [Tweet] {
            (expansions.contains(name) ? page : [])
                + (expansions.contains("referenced_tweets.id." + name) ? joined : [])
        }
        var people = Set(expanded("author_id").map(\.author))
        people.formUnion(expanded("in_reply_to_user_id").compactMap { world.parent(of: $0)?.author })
        let mentions = expanded("entities.mentions.username").flatMap { TweetText($0).entities }.filter {
            $0.kind == .mention
        }
        people.formUnion(mentions.compactMap { Person.onTwitter(handle: $0.value)?.index })
        let illustrated = Set(expanded("attachments.media_keys").filter { $0.photo != nil }.map(\.id)).sorted()
        let includes: JSONValue = [
            "users": JSONValue.array(people.sorted().map { user(Person(index: $0)) }).unlessEmpty,
            "tweets": JSONValue.array(joined.map(tweet)).unlessEmpty,
            "media": JSONValue.array(illustrated.compactMap { world.tweets[$0] }.map(photo)).unlessEmpty,
        ]
        let errors = targets.filter { world.tweets[$0] == nil }.map {
            TwitterErrors.missing("tweet", String($0), parameter: "referenced_tweets.id")
        }
        let reply: JSONValue = [
            "data": JSONValue.array(page.map(tweet)).unlessEmpty, "includes": includes.droppingNulls.unlessEmpty,
            "errors": JSONValue.array(errors).unlessEmpty,
        ]
        return reply.droppingNulls
    }

    func user(_ person: Person) -> JSONValue {
        let counts = world.counts(of: person)
        let metrics: JSONValue = [
            "followers_count": JSONValue(counts.followers), "following_count": JSONValue(counts.following),
            "tweet_count": JSONValue(counts.posts), "listed_count": 1,
        ]
        let all: JSONValue = [
            "id": "\(person.twitterID)", "name": .string(person.name), "username": .string(person.handle()),
            "created_at": "2015-10-30T08:00:00.000Z", "description": .string(person.bio),
            "location": .string(person.place),
            "profile_image_url": .string(person.portrait), "protected": false, "verified": false,
            "public_metrics": metrics,
        ]
        return all.keeping(ofUsers)
    }

    func list(_ list: TwitterWorld.List) -> JSONValue {
        let all: JSONValue = [
            "id": "\(list.id)", "name": .string(list.name), "description": .string(list.description),
            "private": .bool(list.isPrivate), "member_count": JSONValue(list.members.count), "follower_count": 2,
            "created_at": "2023-09-08T04:00:00.000Z", "owner_id": .string(String(Person(index: 0).twitterID)),
        ]
        return all.keeping(ofLists)
    }

    private func tweet(_ tweet: Tweet) -> JSONValue {
        let text = TweetText(tweet, limit: 280)
        let root = sequence(first: tweet, next: world.parent).map(\.id).min() ?? tweet.id
        let metrics: JSONValue = [
            "retweet_count": JSONValue(tweet.repostCount), "reply_count": JSONValue(tweet.id % 3),
            "like_count": JSONValue(tweet.likeCount), "quote_count": 0, "bookmark_count": 0, "impression_count": 90,
        ]
        let always: JSONValue = [
            "id": "\(tweet.id)", "edit_history_tweet_ids": ["\(tweet.id)"], "text": .string(text.text),
            "author_id": "\(Person(index: tweet.author).twitterID)",
            "created_at": "\(tweet.time.description.dropLast()).000Z",
            "conversation_id": "\(root)", "lang": .string(tweet.language), "possibly_sensitive": false,
            "public_metrics": metrics,
        ]
        let reference: JSONValue? = tweet.reference.map { [["type": .string($0.kind.rawValue), "id": "\($0.id)"]] }
        let sometimes: JSONValue = [
            "entities": entities(in: text, of: tweet), "referenced_tweets": reference ?? .null,
            "in_reply_to_user_id": JSONValue(
                world.parent(of: tweet).map { String(Person(index: $0.author).twitterID) }),
            "attachments": tweet.photo == nil ? .null : ["media_keys": [.string(tweet.mediaKey)]],
            "note_tweet": text.isCut && tweet.target(.retweeted) == nil ? note(of: tweet) : .null,
        ]
        let joinsAuthor = expansions.contains("referenced_tweets.id.author_id")
        return always.adding(sometimes.droppingNulls).keeping(joinsAuthor ? ofTweets.union(["author_id"]) : ofTweets)
    }

    private func note(of tweet: Tweet) -> JSONValue {
        let whole = TweetText(tweet)
        let note: JSONValue = ["text": .string(whole.text), "entities": entities(in: whole, of: tweet)]
        return note.droppingNulls
    }

    private func entities(in text: TweetText, of tweet: Tweet) -> JSONValue {
        func placed(_ entity: TweetText.Entity, _ members: JSONValue) -> JSONValue {
            members.droppingNulls.adding(["start": JSONValue(entity.start), "end": JSONValue(entity.end)])
        }
        let urls = text.entities(.link, .photo) {
            placed(
                $0,
                [
                    "url": .string($0.word), "expanded_url": .string($0.value), "display_url": $0.displayAddress,
                    "media_key": $0.kind == .photo ? .string(tweet.mediaKey) : .null,
                ])
        }
        let tags = text.entities(.hashtag) { placed($0, ["tag": .string($0.value)]) }
        let mentions = text.entities(.mention) { placed($0, ["username": .string($0.value)]) }
        let all: JSONValue = ["urls": urls.unlessEmpty, "hashtags": tags.unlessEmpty, "mentions": mentions.unlessEmpty]
        return all.droppingNulls.unlessEmpty
    }

    private func photo(of tweet: Tweet) -> JSONValue {
        let all: JSONValue = [
            "media_key": .string(tweet.mediaKey), "type": "photo", "url": .string(tweet.photoAddress),
            "alt_text": JSONValue(tweet.photo), "width": 1600, "height": 1200,
        ]
        return all.keeping(ofMedia)
    }
}

extension Call {
    /// The members of a comma-separated parameter, each of which must be one of the space-separated `known`.
    func names(_ parameter: String, among known: String) throws -> Set<String> {
        let names = Set(self[parameter]?.split(separator: ",", omittingEmptySubsequences: false).map(String.init) ?? [])
        guard names.isSubset(of: words(known)) else { throw TwitterErrors.invalid(parameter) }
        return names
    }
}
