import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

private func track(_ name: String) -> String {
    #"{"id": "id\#(name)", "type": "track", "name": "\#(name)", "artists": [{"name": "Alder"}, {"name": "Ivo"}]}"#
}

private func row(_ minute: Int, _ item: String, time: String = "added_at", key: String = "track") -> String {
    #"{"\#(time)": "2026-01-01T08:0\#(minute):00.412Z", "\#(key)": \#(item)}"#
}

private func page(_ target: String, next: String? = nil, _ items: String...) -> Exchange {
    let next = next.map { #""https://api.spotify.com/v1\#($0)""# } ?? "null"
    return .get("/v1" + target, #"{"next": \#(next), "items": [\#(items.joined(separator: ","))]}"#)
}

private func playlist(_ id: String, _ snapshot: Int = 1) -> String {
    #"{"id": "\#(id)", "name": "List \#(id)", "snapshot_id": "s\#(snapshot)", "owner": {"id": "wren"}, "images": null}"#
}

private func play(_ minute: Int) -> String { row(minute, track("Thaw"), time: "played_at") }
private func contents(_ id: String) -> String { "/playlists/\(id)/items?limit=50&additional_types=track,episode" }

private let saved = "/me/tracks?limit=50"
private let recent = "/me/player/recently-played?limit=50"
private let lists = "/me/playlists?limit=50"
private let local =
    #"{"added_at": null, "item": {"id": null, "uri": "spotify:local:Demo", "type": "track", "name": "Demo"}}"#
private let episode = #"{"id": "e", "type": "episode", "name": "Talk", "show": {"name": "Birds"}}"#

extension ScriptedProvider {
    static let spotify = ScriptedProvider(
        id: "spotify", account: #""secrets": {"client_id": "the-app", "access_token": "good-token"}"#,
        standing: [.get("/v1/me", #"{"id": "wren", "account_id": "Zz0", "display_name": "Wren", "images": []}"#)],
        accepts: { $0.bears("good-token") },
        streams: [
            StreamCase(stream: "me", rows: [Query.me: ["Zz0|wren|Wren|NULL"]]),
            StreamCase(
                stream: "saved_tracks",
                first: [
                    page(saved, next: saved + "&offset=1", row(2, track("B"))),
                    page(saved + "&offset=1", row(1, track("A"))),
                ],
                second: [page(saved, next: saved + "&offset=2", row(3, track("C")), row(2, track("B")))],
                rows: [
                    Query.collection: [(3, "C"), (2, "B"), (1, "A")].map {
                        "likes|track|\($1)|Alder, Ivo|2026-01-01T08:0\($0):00Z"
                    }
                ]),
            // `after` may not go with the `before` of a next link.
            StreamCase(
                stream: "plays",
                first: [page(recent, next: recent + "&before=5", play(2), play(1)), page(recent + "&before=5")],
                second: [page(recent, next: recent + "&before=5", play(3), play(2), play(1))],
                rows: [
                    Query.collection: [3, 2, 1].map { "plays|track|Thaw|Alder, Ivo|2026-01-01T08:0\($0):00Z" },
                    "SELECT count(*) FROM items": ["1"],
                ]),
            StreamCase(
                stream: "playlists",
                first: [
                    page(lists, next: lists + "&offset=2", playlist("a"), "null"),
                    page(lists + "&offset=2", playlist("b")),
                ],
                second: [page(lists, playlist("a"), playlist("b"), playlist("c"))],
                rows: [Query.collection: ["a", "b", "c"].map { "playlists|playlist|List \($0)|wren|NULL" }]),
            // Only followed, `c` is refused. Of the others only `b` changes.
            StreamCase(
                stream: "playlist_items",
                first: [
                    page(lists, playlist("a"), playlist("b"), playlist("c")),
                    page(
                        contents("a"), next: "/playlists/a/items?offset=2", row(1, track("A"), key: "item"),
                        row(2, "null")),
                    page("/playlists/a/items?offset=2", row(3, track("A")), local), page(contents("b")),
                    .get("/v1" + contents("c"), #"{"error": {"status": 403, "message": "Forbidden"}}"#, status: 403),
                ], pause: .days(1),
                second: [
                    page(lists, playlist("a"), playlist("b", 2), playlist("c")),
                    page(contents("b"), row(4, episode, key: "item")),
                ],
                rows: [
                    "SELECT parent, type, title, creator FROM collection WHERE parent NOT NULL ORDER BY added_at": [
                        "a|track|Demo|NULL", "a|track|A|Alder, Ivo", "a|track|A|Alder, Ivo", "b|episode|Talk|Birds",
                    ]
                ]),
        ],
        faults: [
            FaultCase("plays", 429, "", ["Retry-After": "7200"], .waits(seconds: 7200)),
            FaultCase(
                "plays", 429, #"{"error": {"status": 429, "reason": "QUOTA_EXCEEDED"}}"#, [:], .waits(seconds: 3600)),
            FaultCase("plays", 403, "Active subscription required", [:], .fails("Premium")),
            FaultCase("plays", 401, #"{"error": {"status": 401, "message": "Expired"}}"#, [:], .needsLogin),
            FaultCase("plays", 502, "", [:], .isRetried()),
        ])
}

@Suite struct SpotifyTests {
    @Test func loginSendsNoSecretAndEndsAfterSixMonths() throws {
        let script = try ProviderRig(.spotify.with(account: #""secrets": {"client_id": "the-app"}"#))
        let address = try script.logIn([
            .post("/api/token", tokens("good-token", refresh: "the-refresh")) {
                $0.sends("grant_type=authorization_code&code=the-code&redirect_uri=*&code_verifier=*&client_id=the-app")
            }
        ])
        #expect(address?[parameter: "code_challenge_method"] == "S256")
        #expect(address?[parameter: "redirect_uri"]?.hasPrefix("http://127.0.0.1:") == true)
        let refusal = Exchange.post("/api/token", #"{"error": "invalid_grant"}"#, status: 400) {
            $0.sends("grant_type=refresh_token&refresh_token=the-refresh&client_id=the-app")
        }
        let report = try script.playing([refusal]) { try script.attempt("me", after: .days(183)) }
        #expect(report.status == "needs_login" && report.error?.contains("six months") == true)
    }
}
