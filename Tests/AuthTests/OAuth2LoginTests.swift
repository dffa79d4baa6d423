import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

struct OAuth2LoginTests {
    private static let account = #""secrets": {\#(Rig.app)}"#

    private let provider = RotatingProvider()

    private func rig(_ keys: String = "", redirect: String = "http://127.0.0.1:0/callback") throws -> Rig {
        try Rig(
            auth: "\(Rig.oauth2), \(keys)", account: #"\#(Self.account), "redirect_uri": "\#(redirect)""#,
            handler: provider.respond)
    }

    private func pasting(_ text: String) -> Visitor {
        Visitor(visit: { text.replacing("STATE", with: $0[parameter: "state"] ?? "") })
    }

    /// Opens each link on the callback's origin, as a browser would, and keeps the pages.
    private func browsing(_ links: [String], pages: Shared<[Response]> = Shared([])) -> Visitor {
        Visitor(visit: { address in
            let callback = try #require(address[parameter: "redirect_uri"].flatMap(WebAddress.init))
            for link in links {
                let url = try #require(
                    callback.resolving(link.replacing("STATE", with: address[parameter: "state"] ?? "")))
                let page = try CurlTransport().send(Request(url: url), timeout: .seconds(30))
                pages.update { $0.append(page) }
            }
            return nil
        })
    }

    @Test(arguments: [
        "the-code", "  the-code\r", "the%2Dcode", "the-code#_", "code=the-code&state=STATE",
        "myapp://oauth?code=the-code&state=STATE",
        "'http://127.0.0.1:8976/callback?state=STATE&code=the-code#_=_'",
        "<https://nowhere.invalid/#code=the-code&state=STATE>",
        "com.example.app:/back?code=the-code&state=STATE", "localhost:8976/callback?code=the-code&state=STATE",
    ])
    func aCodeOrAnyAddressCanBePasted(text: String) throws {
        let rig = try rig()
        #expect(try rig.sync().exitStatus == 3)
        try rig.login(as: pasting(text))
        #expect(try rig.sync().exitStatus == 0)
    }

    @Test(arguments: [
        ("", "No code"), ("teh-code", "mistyped or too old"),
        ("myapp://oauth?code=the-code&state=other", "another login"),
        ("myapp://oauth?code=the-code", "has no 'state'"),
        ("myapp://oauth?error=access_denied&state=STATE", "refused"),
        ("https://login.example/authorize?state=STATE", "no code"),
        ("myapp://oauth?error=invalid_scope&error_description=%1B[2Jbad", "invalid_scope:  [2Jbad"),
    ])
    func aFailedLoginGivesItsCauseAndKeepsTheOldOne(text: String, cause: String) throws {
        let rig = try rig()
        try rig.login()
        #expect(complaint { try rig.login(as: pasting(text)) }.contains(cause))
        #expect(try rig.sync().exitStatus == 0)
        #expect(rig.tokenRequests.isEmpty)
    }

    @Test func anAddressNeedsNoStateWithPKCEOrFromAPageThatShowsTheCode() throws {
        let rigs = [try rig(#""pkce": true"#), try rig(redirect: "urn:ietf:wg:oauth:2.0:oob")]
        for rig in rigs {
            try rig.login(as: pasting("https://login.example/shown?code=the-code"))
            #expect(try rig.sync().exitStatus == 0)
        }
    }

    @Test(arguments: [("&iss=https%3A%2F%2Flogin.example", true), ("", true), ("&iss=https://other.example", false)])
    func aCodeFromAnotherIssuerIsNeverSent(ending: String, isTaken: Bool) throws {
        let rig = try rig(#""issuer": "https://login.example""#)
        let said = complaint { try rig.login(.init(), as: browsing(["?code=the-code&state=STATE" + ending])) }
        #expect(isTaken ? said.isEmpty : said.contains("comes from https://other.example"), "\(said)")
        #expect(rig.tokenRequests.count == (isTaken ? 1 : 0))
    }

    @Test(arguments: [(#""likes""#, true), (#""posts likes""#, false), (#""likes,posts""#, false), ("null", false)])
    func aLoginNamesTheScopesThatItWasNotGranted(granted: String, isNarrower: Bool) throws {
        let rig = try rig(#""scopes": ["posts", "likes"]"#)
        rig.harness.transport.answer { _ in Response(json: #"{"access_token": "access-9", "scope": \#(granted)}"#) }
        let person = Visitor()
        try rig.login(as: person)
        #expect(person.heard.value.contains { $0.contains("did not grant posts.") } == isNarrower)
    }

    @Test(arguments: ["127.0.0.1", "localhost"])
    func theListenerIgnoresStrayRequests(host: String) throws {
        let rig = try rig(redirect: "http://\(host):0/callback")
        let pages = Shared<[Response]>([])
        let strays = [
            "/favicon.ico", "/callback", "?code=forged&state=other", "?error=access_denied",
            "/x?code=forged&state=STATE",
        ]
        try rig.login(.init(), as: browsing(strays + ["?code=the-code&state=STATE"], pages: pages))
        #expect(pages.value.map(\.status) == [404, 404, 404, 404, 404, 200])
        #expect(String(utf8: pages.value[5].body).contains("Finished"))
        #expect(rig.tokenRequests.map { $0.form["code"] } == ["the-code"])
    }

    @Test func aRefusalShowsInTheBrowserToo() throws {
        let pages = Shared<[Response]>([])
        #expect(
            complaint { try rig().login(.init(), as: browsing(["?error=access_denied&state=STATE"], pages: pages)) }
                .contains("refused"))
        #expect(String(utf8: try #require(pages.value.first).body).contains("Refused"))
    }

    @Test func theListenerTimesOut() {
        #expect(complaint { try rig().login(.init(timeout: .zero)) }.contains("No answer reached http://127.0.0.1:"))
    }

    @Test func aBusyPortIsNamedBeforeAnythingIsSent() throws {
        let squatter = try LoopbackServer(handler: { _ in Response(status: 404) })
        defer { squatter.stop() }
        let person = Visitor()
        #expect(
            complaint { try rig(redirect: squatter.origin).login(.init(), as: person) }.contains(
                "Port \(squatter.port) is busy"))
        #expect(person.shown.value == nil)
    }

    @Test func atATerminalAPasteEndsTheWaitForTheBrowser() throws {
        let rig = try rig()
        try rig.login(.init(), as: Visitor(isInteractive: true))
        #expect(try rig.sync().exitStatus == 0)
    }

    @Test func theImplicitGrantsFragmentIsRelayedByThePage() throws {
        let rig = try rig(#""grants": ["implicit"]"#)
        let pages = Shared<[Response]>([])
        try rig.login(.init(), as: browsing(["/callback", "?access_token=access-1&state=STATE"], pages: pages))
        #expect(String(utf8: pages.value[0].body).contains("location.hash"))
        #expect(try rig.sync().exitStatus == 0)
    }

    @Test func scopesAndExtraParametersGoWhereTheDescriptorSays() throws {
        let keys =
            #""scopes": ["a", "b"], "scope_separator": ",", "authorize_params": {"duration": "permanent"}, "token_params": {"audience": "x"}"#
        let rig = try rig(keys)
        let person = Visitor()
        try rig.login(as: person)
        #expect(person.shown.value?.query.hasSuffix("&scope=a%2Cb&duration=permanent") == true)
        #expect(rig.tokenRequests.map { $0.form["audience"] } == ["x"])
    }

    @Test(
        arguments: [
            ("basic", #", "client_secret": "s:/""#, "Basic YXBwOnMlM0ElMkY=", ""),
            ("basic", #", "client_secret": """#, "Basic YXBwOg==", ""),
            ("basic", "", nil, "client_id=app"),
            ("always_basic", "", "Basic YXBwOg==", ""),
            ("always_basic", #", "client_secret": "s:/""#, "Basic YXBwOnMlM0ElMkY=", ""),
            ("body", #", "client_secret": "s""#, nil, "client_id=app&client_secret=s"),
            ("none", #", "client_secret": {"env": "SOCIALSYNC_TEST_UNSET"}"#, nil, "client_id=app"),
        ] as [(String, String, String?, String)])
    func theClientIsProvenInOneWayOnly(way: String, secret: String, header: String?, fields: String) throws {
        let rig = try Rig(
            auth: #"\#(Rig.oauth2), "client_auth": "\#(way)""#, account: #""secrets": {"client_id": "app"\#(secret)}"#
        ) { _ in
            Response(json: #"{"access_token": "a"}"#)
        }
        try rig.login()
        #expect(rig.tokenRequests[0].headers["Authorization"] == header)
        #expect(Form(rig.tokenRequests[0].form.pairs.filter { $0.name.hasPrefix("client_") }).encoded == fields)
    }

    @Test func aTypedPasswordIsHiddenAndItsTokensOutliveIt() throws {
        let rig = try rig(#""grants": ["authorization_code", "password"]"#)
        let person = Visitor()
        person.typing.value = ["wren", "right"]
        try rig.login(.init(grant: "password"), as: person)
        #expect(person.hiddenQuestions.value == ["password"])
        provider.expire()
        #expect(try rig.sync().exitStatus == 0)
    }

    @Test func theAppIsRegisteredAtTheFirstLoginOnly() throws {
        let auth = """
            \(Rig.oauth2), "scopes": ["read"], "oob": true,
            "register": {"url": "https://login.example/apps", "form": {"redirect_uris": "{redirect_uri}", "scopes": "{scope}"}}
            """
        let rig = try Rig(auth: auth, account: "") { [provider] in
            $0.url.path == "/apps" ? Response(json: "{\(Rig.app)}") : provider.respond(to: $0)
        }
        try rig.login()
        #expect(
            rig.tokenRequests[0].form.encoded.percentDecoded == "redirect_uris=urn:ietf:wg:oauth:2.0:oob&scopes=read")
        try rig.login()
        #expect(rig.harness.targets == ["/token"])
        provider.expire()
        #expect(try rig.sync().exitStatus == 0)
    }

    @Test(arguments: [
        (["error=authorization_pending", "error=slow_down", "", "access_token=a"], 2 + 2 + 7 + 14, ""),
        (["error=access_denied"], 2, "Access was refused at the provider."),
        (["error=expired_token"], 2, "The code expired before it was entered."),
        (["error=authorization_pending"], 60, "The code expired before it was entered."),
    ])
    func theDeviceGrantPollsAtThePaceItIsGiven(replies: [String], seconds: Int, failure: String) throws {
        let left = Shared(replies)
        let auth = Rig.oauth2 + #", "grants": ["device_code"], "device_url": "https://login.example/device""#
        let rig = try Rig(auth: auth, account: Self.account) { request in
            guard request.url.path == "/token" else {
                return Response(
                    json:
                        "device_code=d&user_code=AB-12&interval=2&expires_in=60&verification_uri=https://login.example/go"
                )
            }
            return Response(json: left.update { $0.count > 1 ? $0.removeFirst() : $0[0] })
        }
        let start = rig.harness.clock.now
        let person = Visitor()
        #expect(complaint { try rig.login(as: person) } == failure)
        #expect(person.shown.value?.description == "https://login.example/go")
        #expect(rig.harness.clock.now - start == .seconds(seconds))
    }
}
