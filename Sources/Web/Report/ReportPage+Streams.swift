import SocialSync
import SocialSyncConfiguration
import SocialSyncSupport

extension ReportPage {
    /// The health of all streams in a few words, which lead to the details.
    var verdict: HTML {
        guard let streams = health?.streams, !streams.isEmpty else { return "" }
        let unhealthy = streams.count(where: \.isUnhealthy)
        let words =
            unhealthy == 0
            ? "\(streams.count.counting("stream")), all healthy"
            : "\(unhealthy) of \(streams.count.counting("stream")) \(unhealthy == 1 ? "needs" : "need") attention"
        return " <a class=\"state \(unhealthy == 0 ? "good" : "bad")\" href=\"#streams\">\(words)</a>"
    }

    var streams: HTML {
        guard let health else {
            let notice = notice(
                "Their health is unknown,", "because the config has a fault. Run '\(Product.name) status' to see it.")
            return section("Streams", "", [], lead: [notice])
        }
        let accounts = Dictionary(grouping: health.streams, by: \.account).sorted { $0.key < $1.key }
        let cards = accounts.map { account, streams -> HTML in
            """
            <div class="card"><h3>\(account)</h3><table>
            <tr><th>Stream</th><th>State</th><th>Entries</th><th>Synced</th></tr>
            \(streams.map(row))</table></div>

            """
        }
        return section(
            "Streams", "", cards, lead: health.troubles().map { notice($0.subject + ":", "\($0.cause) \($0.nextStep)") }
        )
    }

    private func notice(_ subject: String, _ words: String) -> HTML {
        "<p class=\"notice\"><strong>\(subject)</strong> \(words)</p>\n"
    }

    private func row(_ stream: StreamStatus) -> HTML {
        let isLate = stream.isStale && [.ok, .partial, .waiting].contains(stream.state)
        let state = isLate ? "stale" : stream.state.rawValue.split(separator: "_").joined(separator: " ")
        var tone = stream.state == .ok ? "good" : "busy"
        if stream.isUnhealthy { tone = "bad" }
        let synced = stream.lastSuccess.map { "\(max(now - $0, .zero).rounded.brief) ago" } ?? "never"
        // A stream of private messages shows its health like any other, but not how many there are.
        let entries = stream.role == "messages" ? nil : stream.entries
        return """
            <tr><td>\(stream.stream)</td><td><span class="state \(tone)">\(state)</span></td>\
            <td>\(entries?.grouped ?? "")</td><td>\(synced)</td></tr>

            """
    }
}
