import SocialSyncSupport

/// Fourteen invented months on the network. Times count back from `now`; ids and text are always the same.
extension TwitterWorld {
    private static let deeds = phrases(
        "Finally fixed|Spent the morning with|Wrote up my notes on|Took apart|Gave a short talk about|Made peace with|"
            + "Stayed up too late with|Drew a diagram of|Showed the neighbours|Found an old sketch of|Started over on")
    private static let subjects = phrases(
        "the B-tree splitter|my sourdough schedule|a 1974 turntable|the tide clock|a tiny SQLite extension|"
            + "the balcony tomatoes|the café's espresso grinder|a map of the night trains|the bicycle dynamo|"
            + "a crossword generator|the rain gauge|a shoebox synthesizer|the write-ahead log")
    private static let remarks = phrases(
        "Tea & toast to celebrate.|It was an off-by-one, naturally.|Déjà vu, but in a good way.|Would recommend. #making|"
            + "Patience > cleverness.|More soon. #sqlite #notes|The cat supervised 🐈")
    private static let japanese = phrases(
        "今日は古いレコードを聴きながらコードを書いた。 #音楽|雨の日はパンを焼くのにちょうどいい。|夜行列車の地図がやっと完成しました。")
    private static let replies = phrases(
        "This made my morning.|Do you have notes on this?|Same thing happened to me in June.|Bring it on Thursday!|"
            + "Très bien, as ever.")
    private static let essay =
        "The long version: I assumed the hard part would be the mechanism, and planned a whole weekend around it. The "
        + "mechanism took an hour. The rest went on measuring, labelling & writing down what I had already tried, which "
        + "is the only reason the second attempt worked. Keep a notebook, date every page, and stop while it is still fun."

    init(now: Instant) {
        self.init()
        var own = 0
        var others: [Int] = []
        for step in 0..<230 {
            let time = now - .minutes((229 - step) * 2663 + 2000)
            if step % 3 == 0 {
                others.append(publish(Self.update(step + 500, by: 1 + step % 29, at: time - .hours(5))))
            }
            own = publish(ownPost(step, at: time, previous: own, friends: others[others.count - 1]))
            if step % 9 == 4 {
                let text = "@\(Person(index: 0).handle()) \(Self.replies[cycling: step])"
                publish(Tweet(author: 1 + step % 40, time: time + .hours(1), text: text, reference: (.repliedTo, own)))
            }
        }
        for step in 0..<24 { publish(Self.update(step + 800, by: 1 + step, at: now - .minutes((24 - step) * 71))) }
        for step in 0..<45 { tie(.likes, from: 0, to: others[cycling: step * 31]) }
        for step in 0..<12 { tie(.bookmarks, from: 0, to: others[cycling: step * 17 + 3]) }
        for step in 0..<42 { tie(.follows, from: 1 + step * 11 % 42, to: 0) }
        for step in 0..<30 { tie(.follows, from: 0, to: 1 + step * 7 % 30) }
    }

    private static func update(_ step: Int, by author: Int, at time: Instant) -> Tweet {
        let subject = subjects[cycling: step]
        var tweet = Tweet(
            author: author, time: time, text: "\(deeds[cycling: step]) \(subject). \(remarks[cycling: step])")
        if step % 5 == 1 { tweet.text += " https://example.org/notes/\(step)" }
        if step % 8 == 2 { tweet.photo = "A close-up of \(subject) in morning light" }
        return tweet
    }

    private func ownPost(_ step: Int, at time: Instant, previous: Int, friends: Int) -> Tweet {
        var tweet = Self.update(step, by: 0, at: time)
        func rewrite(_ text: String, _ reference: (Tweet.Reference, Int)? = nil) {
            tweet.text = text
            tweet.reference = reference
            tweet.photo = nil
        }
        let friend = Person(index: tweets[friends]?.author ?? 1).handle()
        switch step % 19 {
        case 3: rewrite("RT @\(friend): \(tweets[friends]?.text ?? "")", (.retweeted, friends))
        // One quoted post has been deleted since, so its join misses.
        case 7:
            rewrite(
                "Worth reading twice. \(Self.remarks[cycling: step])", (.quoted, step == 216 ? friends + 2 : friends))
        case 10:
            rewrite(
                "One more thing about \(Self.subjects[cycling: step - 1]): label the parts first.",
                (.repliedTo, previous))
        case 12: rewrite("@\(friend) \(Self.replies[cycling: step])", (.repliedTo, friends))
        case 15:
            rewrite(
                "\(Self.deeds[cycling: step]) \(Self.subjects[cycling: step]). \(Self.essay) https://example.org/essays/\(step) #notebook"
            )
        case 17: rewrite(Self.japanese[cycling: step])
        default: break
        }
        return tweet
    }
}
