import SocialSyncJSON
import SocialSyncSupport

/// A post's text as the network sends it: escaped, with `t.co` links, and cut if it is too long.
struct TweetText {
    struct Entity {
        enum Kind { case link, photo, hashtag, mention }

        let kind: Kind
        /// In code points.
        let start, end: Int
        /// As it stands in the text.
        let word: String
        /// The link's target, or the tag or handle without its sign.
        let value: String

        var displayAddress: JSONValue { .string(value.dropFirst("https://".count).shortened(to: 26)) }
    }

    private(set) var text = ""
    private(set) var entities: [Entity] = []
    let isCut: Bool

    /// Past `limit` characters, the text ends in an ellipsis and, unless it is a repost, a link to the whole.
    init(_ tweet: Tweet, limit: Int = .max) {
        let isRepost = tweet.target(.retweeted) != nil
        let limit = isRepost ? 140 : limit
        isCut = tweet.text.count > limit
        var parts = tweet.text.split(separator: " ", omittingEmptySubsequences: false).map(String.init)
        if isCut { parts = words(tweet.text.prefix(limit - 25) + "…") }
        for part in parts { append(part) }
        let permalink = "https://x.com/\(Person(index: tweet.author).handle())/status/\(tweet.id)"
        if isCut, !isRepost { append("https://x.com/i/web/status/\(tweet.id)") }
        if !isCut, tweet.photo != nil { append(permalink + "/photo/1", linkKind: .photo) }
    }

    func entities(_ kinds: Entity.Kind..., json: (Entity) -> JSONValue) -> JSONValue {
        .array(entities.filter { kinds.contains($0.kind) }.map(json))
    }

    private mutating func append(_ part: String, linkKind: Entity.Kind = .link) {
        if !text.isEmpty { text += " " }
        let start = text.unicodeScalars.count
        func note(_ kind: Entity.Kind, word: String, value: String) {
            entities.append(
                Entity(kind: kind, start: start, end: start + word.unicodeScalars.count, word: word, value: value))
        }
        if part.hasPrefix("https://"), !part.hasSuffix("…") {
            let short = "https://t.co/" + String(Fingerprint([part]).value.magnitude | 1 << 63, radix: 36).suffix(10)
            note(linkKind, word: short, value: part)
            text += short
            return
        }
        let name = String(part.dropFirst().prefix { $0.isLetter || $0.isNumber })
        if part.hasPrefix("#"), !name.isEmpty { note(.hashtag, word: "#" + name, value: name) }
        if part.hasPrefix("@"), !name.isEmpty { note(.mention, word: "@" + name, value: name) }
        text += part.replacing("&", with: "&amp;").replacing("<", with: "&lt;").replacing(">", with: "&gt;")
    }
}
