import SocialSync
import SocialSyncTestSupport
import Testing

private func member(_ id: Int, _ login: String) -> String {
    #"{"id": \#(id), "login": "\#(login)", "full_name": "", "followers_count": 2, "following_count": 3}"#
}

private func activity(_ id: Int, _ type: String, _ content: String) -> String {
    """
    {"id": \(id), "op_type": "\(type)", "act_user": \(member(9, "wren")), "repo": {"full_name": "ivo/frost"},
     "content": "\(content)", "is_private": false, "created": "2026-01-01T09:00:00+01:00"}
    """
}

/// Every request names its page, and the total comes in a header.
private func pages(_ target: String, total: Int, _ pages: String...) -> [Exchange] {
    pages.enumerated().map {
        .get("/api/v1\(target)&limit=50&page=\($0 + 1)", $1, headers: ["X-Total-Count": "\(total)"])
    }
}

/// A list in order of id gains its new record at the end.
private func growing(_ stream: String, _ path: String, _ records: [String], rows: [String: [String]]) -> StreamCase {
    StreamCase(
        stream: stream, first: pages("/user/\(path)?", total: 2, array(records[0]), array(records[1]), "[]"),
        second: pages("/user/\(path)?", total: 3, array(records[0]), array(records[1], records[2]), "[]"), rows: rows)
}

private let feed = "/users/wren/activities/feeds?only-performed-by=true"
private let issue = activity(3, "create_issue", "1|This | that")
private let commit = activity(1, "commit_repo", "{}")
private let exchangeURL = "/login/oauth/access_token"

extension ScriptedProvider {
    static let gitea = ScriptedProvider(
        id: "gitea",
        account: #""auth": "token", "secrets": {"token": "good-token"}, "vars": {"server": "git.example"}"#,
        standing: [.get("/api/v1/user", member(9, "wren"))], accepts: { $0.bears("good-token") },
        streams: [
            StreamCase(
                stream: "me", rows: [Query.me: ["9|wren|NULL|NULL"], Query.counts: ["followers|2", "following|3"]]),
            // Within one second a new event may come after a known one.
            StreamCase(
                stream: "events", first: pages(feed, total: 2, array(issue), array(commit), "[]"),
                second: pages(feed, total: 3, array(issue, activity(4, "comment_issue", "1|Same here")), array(commit)),
                rows: [
                    Query.timeline: ["NULL", "Same here", "This | that"].map {
                        "events|2026-01-01T08:00:00Z|wren|\($0)"
                    },
                    Query.post("1", "title, visibility"): ["commit_repo ivo/frost|public"],
                ]),
            growing(
                "stars", "starred",
                [1, 2, 3].map { #"{"id": \#($0), "full_name": "ivo/r\#($0)", "owner": {"login": "ivo"}}"# },
                rows: [Query.collection: [1, 2, 3].map { "likes|repository|ivo/r\($0)|ivo|NULL" }]),
        ]
            + ["followers", "following"].map { stream in
                growing(
                    stream, stream, [member(1, "ada"), member(2, "bo"), member(3, "ivo")],
                    rows: [Query.follows: ["ada", "bo", "ivo"].map { "\(stream)|\($0)" }])
            },
        faults: [
            FaultCase("stars", 401, #"{"message": "invalid username, password or token"}"#, [:], .needsLogin),
            FaultCase("stars", 403, #"{"message": "required scope: read:repository"}"#, [:], .fails("read:repository")),
            FaultCase("events", 404, "404 page not found", [:], .fails("page not found")),
        ])
}

@Suite struct GiteaTests {
    @Test func loginAsksOnlyToReadAndAUsedRefreshTokenNeedsAnother() throws {
        let script = try ProviderRig(
            .gitea.with(account: #""secrets": {"client_id": "the-app"}, "vars": {"server": "git.example"}"#))
        let address = try script.logIn([
            .post(exchangeURL, tokens("good-token", refresh: "first-refresh")) {
                $0.sends("grant_type=authorization_code&code=the-code&redirect_uri=*&code_verifier=*&client_id=the-app")
            }
        ])
        #expect(address?[parameter: "scope"] == "read:user read:repository")
        let refusal = #"{"error": "unauthorized_client", "error_description": "token was already used"}"#
        let refresh = Exchange.post(exchangeURL, refusal, status: 400) { $0.form["refresh_token"] == "first-refresh" }
        #expect(try script.playing([refresh]) { try script.attempt("me", after: .hours(2)) }.status == "needs_login")
    }
}
