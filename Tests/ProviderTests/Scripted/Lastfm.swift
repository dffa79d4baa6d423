import SocialSync
import SocialSyncTestSupport

private let call = "/2.0/?method=user."

private func track(_ name: String, minute: Int) -> String {
    ##"{"name": "\##(name)", "artist": {"#text": "Alder"}, "date": {"uts": "\##(1_767_254_400 + minute * 60)"}}"##
}

private func list(_ key: String, pages: Int, user: String = "wren", _ tracks: String?) -> String {
    let tracks = tracks.map { #", "track": \#($0)"# } ?? ""
    return #"{"\#(key)": {"@attr": {"user": "\#(user)", "totalPages": "\#(pages)", "total": "\#(pages)"}\#(tracks)}}"#
}

private func failure(_ code: Int, status: Int = 200, _ outcome: FaultCase.Outcome) -> FaultCase {
    FaultCase("plays", status, #"{"error": \#(code), "message": "Trouble \#(code)"}"#, [:], outcome)
}

private let playing = ##"{"@attr": {"nowplaying": "true"}, "name": "Now", "artist": {"#text": "Alder"}}"##

extension ScriptedProvider {
    static let lastfm = ScriptedProvider(
        id: "lastfm", account: #""secrets": {"token": "good-token"}, "vars": {"handle": "Wren"}"#,
        standing: [.get(call + "getInfo", #"{"user": {"name": "Wren", "realname": "Wren A", "playcount": "2100"}}"#)],
        accepts: { $0.url[parameter: "api_key"] == "good-token" },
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
