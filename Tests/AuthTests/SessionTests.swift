import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

struct SessionTests {
    private static let auth = """
        "type": "session", "access_token": "$.accessJwt", "refresh_token": "$.refreshJwt",
        "login": {"url": "https://api.example/create", "json": {"identifier": "{secrets.username}", "password": "{secrets.password}"}},
        "refresh": {"url": "https://api.example/refresh", "headers": {"Authorization": "Bearer {refresh_token}"}},
        "logout": {"url": "https://api.example/delete", "headers": {"Authorization": "Bearer {refresh_token}"}}
        """
    private static let account = #""secrets": {"username": "wren.example", "password": "a \"quoted\" one"}"#

    /// The tokens that the provider takes.
    private let live = Shared(Set<String>())
    private let rig: Rig

    init() throws {
        let live = live
        let count = Shared(0)
        let errors = #"{"when": {"status": 400, "$.error": "ExpiredToken"}, "then": "refresh"}"#
        rig = try Rig(auth: Self.auth, account: Self.account, errors: errors) { request in
            let bearer = request.headers["Authorization"]?.cut(at: " ").after ?? ""
            if request.url.path == "/create" {
                guard String(utf8: request.body) == #"{"identifier":"wren.example","password":"a \"quoted\" one"}"#,
                    request.headers["Content-Type"] == "application/json"
                else { return Response(json: #"{"error": "AuthenticationRequired"}"#, status: 401) }
            } else {
                let isList = request.url.path.hasPrefix("/list")
                guard live.value.contains(bearer), bearer.hasPrefix("refresh") != isList, request.body.isEmpty else {
                    return Response(json: #"{"error": "ExpiredToken"}"#, status: 400)
                }
                if isList { return Response(json: "[]") }
            }
            count.value += 1
            let claims = #"{"iat": 1000, "exp": 8200}"#.bytes.base64URL
            let access = "head.\(claims).\(count.value)"
            let refresh = "refresh-\(count.value)"
            live.value = [access, refresh]
            return Response(json: #"{"accessJwt": "\#(access)", "refreshJwt": "\#(refresh)"}"#)
        }
    }

    private func logins(after delay: Duration = .zero, exit: Int32 = 0) throws -> [String] {
        #expect(try rig.sync(after: delay).exitStatus == exit)
        return rig.tokenRequests.map(\.url.path)
    }

    @Test func oneLoginIsKeptAndRefreshedByTheTokensOwnExpiry() throws {
        #expect(try logins() == ["/create"])
        #expect(try logins(after: .minutes(118)) == [])
        #expect(try logins(after: .minutes(1)) == ["/refresh"])
        #expect(rig.harness.requests.count == 6)
    }

    @Test func anErrorRuleRefreshesAndADeadRefreshLogsInAgain() throws {
        try rig.sync()
        live.value = ["refresh-1"]
        #expect(try logins() == ["/refresh"])
        live.value = []
        #expect(try logins() == ["/refresh", "/create"])
    }

    @Test func aWrongPasswordIsTriedOnceAndLosesNoSession() throws {
        try rig.sync()
        try rig.configure(Self.account.replacing("quoted", with: "wrong"))
        #expect(try logins(exit: 3) == ["/create"])
        #expect(try logins(exit: 3) == [])
        try rig.configure(Self.account)
        #expect(try logins() == [])
    }

    @Test func logoutEndsTheSessionAndTellsThatThePasswordRemains() throws {
        try rig.sync()
        let logout = try rig.logout()
        #expect(rig.harness.targets == ["/delete"])
        #expect(logout.wasRevoked && logout.canStillSync)
    }
}
