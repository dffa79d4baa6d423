import SocialSync
import SocialSyncTestSupport

private let call = "/2.0/?api_key=good-token&user=Wren&format=json&method=user."

private func track(_ name: String, minute: Int, artist: String = "#text") -> String {
    #"{"name": "\#(name)", "mbid": "", "artist": {"\#(artist)": "Alder"}, "date": {"uts": "\#(1_767_254_400 + minute * 60)"}}"#
}

private func list(_ key: String, pages: Int, user: String = "wren", _ tracks: String?) -> String {
    let tracks = tracks.map { #", "track": \#($0)"# } ?? ""
    return #"{"\#(key)": {"@attr": {"user": "\#(user)", "totalPages": "\#(pages)", "total": "\#(pages)"}\#(tracks)}}"#
}

private func plays(_ query: String, pages: Int, _ tracks: String?) -> Exchange {
    .get(call + "getRecentTracks&limit=200&" + query, list("recenttracks", pages: pages, tracks))
}

private func loved(page: Int, _ tracks: String) -> Exchange {
    .get(call + "getLovedTracks&limit=1000&page=\(page)", list("lovedtracks", pages: 2, tracks))
}

private func failure(_ code: Int, status: Int = 200, _ outcome: FaultCase.Outcome) -> FaultCase {
    FaultCase("plays", status, #"{"error": \#(code), "message": "Trouble \#(code)"}"#, [:], outcome)
}

private let playing = ##"{"@attr": {"nowplaying": "true"}, "name": "Now", "artist": {"#text": "Alder"}}"##
private let love = ["Frost", "Thaw", "Rain"].enumerated().map { track($1, minute: $0, artist: "name") }

extension ScriptedProvider {
    static let lastfm = ScriptedProvider(
        id: "lastfm", account: #""secrets": {"token": "good-token"}, "vars": {"handle": "Wren"}"#,
        standing: [.get(call + "getInfo", #"{"user": {"name": "Wren", "realname": "Wren A", "playcount": "2100"}}"#)],
        accepts: { $0.url[parameter: "api_key"] == "good-token" },
        streams: [
            StreamCase(stream: "me", rows: [Query.me: ["wren|Wren|Wren A|NULL"], Query.counts: ["plays|2100"]]),
            // A list of one comes as an object, a track is played twice, and one play is reported late.
            StreamCase(
                stream: "plays",
                first: [
                    plays("page=1", pages: 2, array(playing, track("Thaw", minute: 3))),
                    plays("page=2", pages: 2, track("Thaw", minute: 1)),
                ],
                second: [
                    plays(
                        "page=1&from=\(1_767_254_580 - 14 * 86400)", pages: 1,
                        array(playing, track("Thaw", minute: 3), track("Late", minute: 2), track("Thaw", minute: 1)))
                ],
                rows: [
                    Query.collection: [(3, "Thaw"), (2, "Late"), (1, "Thaw")].map {
                        "plays|track|\($1)|Alder|2026-01-01T08:0\($0):00Z"
                    },
                    "SELECT remote_id FROM items ORDER BY 1": ["Alder / Late", "Alder / Thaw"],
                ]),
            StreamCase(
                stream: "loved", first: [loved(page: 1, array(love[1])), loved(page: 2, love[0])],
                second: [loved(page: 1, array(love[2], love[1]))],
                rows: [
                    Query.collection: [(2, "Rain"), (1, "Thaw"), (0, "Frost")].map {
                        "likes|track|\($1)|Alder|2026-01-01T08:0\($0):00Z"
                    },
                    "SELECT remote_id FROM items WHERE title = 'Thaw'": ["Alder / Thaw"],
                ]),
        ],
        faults: [
            failure(6, status: 404, .fails("'handle'")), failure(8, .isRetried()),
            failure(16, status: 400, .isRetried()),
            failure(10, status: 403, .pauses("'token'")), failure(26, .pauses("suspended")),
            failure(3, .fails("Trouble 3")),
            failure(17, status: 403, .fails("privacy")), failure(29, .waits(seconds: 60)), failure(9, .needsLogin),
            FaultCase("plays", 200, list("recenttracks", pages: 0, nil), [:], .isSkipped),
            FaultCase("loved", 200, list("lovedtracks", pages: 0, nil), [:], .isSkipped),
            FaultCase("plays", 200, list("recenttracks", pages: 1, playing), [:], .isSkipped),
            FaultCase(
                "plays", 200, list("recenttracks", pages: 1, user: "ivo", track("Thaw", minute: 1)), [:], .isRetried()),
        ])
}
