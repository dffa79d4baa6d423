import SocialSync
import SocialSyncTestSupport
import Testing

/// What becomes of stored tokens when the config changes.
struct StoredTokenTests {
    private static let unseeded = #""secrets": {\#(Rig.app)}"#

    private let provider = RotatingProvider()
    private let rig: Rig

    /// Starts with the config's tokens already rotated.
    init() throws {
        provider.expire()
        rig = try Rig(handler: provider.respond)
        try rig.sync()
    }

    private func refreshTokensAfterExpiry() throws -> [String?] {
        provider.expire()
        #expect(try rig.sync().exitStatus == 0)
        return rig.tokenRequests.map { $0.form["refresh_token"] }
    }

    @Test(arguments: [Rig.seeded, unseeded, Rig.seeded.replacing("access-1", with: "access-other")])
    func theRotatedTokenWinsOverTheConfigs(account: String) throws {
        try rig.configure(account)
        #expect(try refreshTokensAfterExpiry() == ["refresh-2"])
    }

    @Test func aNewTokenInTheConfigWinsAndLiftsARefusal() throws {
        provider.state.update { $0.isRevoked = true }
        #expect(try rig.sync().exitStatus == 3)
        provider.state.value = .init(generation: 7)
        try rig.configure(Rig.seeded.replacing("refresh-1", with: "refresh-7"))
        #expect(try refreshTokensAfterExpiry() == ["refresh-7"])
    }

    @Test(arguments: [("refresh-1", "refresh-l"), ("app-secret", "app-secert"), (#""app""#, #""apq""#)])
    func aPassingTypoDestroysNothing(right: String, typo: String) throws {
        try rig.configure(Rig.seeded.replacing(right, with: typo))
        provider.expire()
        provider.state.update { $0.fault = Response(json: #"{"error": "invalid_grant"}"#, status: 400) }
        #expect(try rig.sync().exitStatus == 3)
        provider.state.update { $0.fault = nil }
        try rig.configure(Rig.seeded)
        #expect(try refreshTokensAfterExpiry() == ["refresh-2"])
    }

    @Test(arguments: [
        ("https://api.example", "https://api.elsewhere.example"), ("login.example/token", "elsewhere.example/token"),
        (#""type": "oauth2""#, #""type": "oauth2", "name": "second""#),
    ])
    func tokensGoToNoOtherServerOrScheme(old: String, new: String) throws {
        let descriptor = Rig.descriptor(auth: Rig.oauth2)
        try rig.configure(Self.unseeded)
        try rig.harness.folder.write(descriptor.replacing(old, with: new), to: "providers/test.json")
        #expect(try rig.sync().exitStatus == 3)
        #expect(rig.harness.requests.isEmpty)
        try rig.harness.folder.write(descriptor, to: "providers/test.json")
        #expect(try refreshTokensAfterExpiry() == ["refresh-2"])
    }

    @Test func tokensDoNotFollowANewOrigin() throws {
        try rig.configure(Self.unseeded + #", "origin": "https://gateway.example""#)
        #expect(try rig.sync().exitStatus == 3)
        #expect(rig.harness.requests.isEmpty)
    }

    @Test(arguments: [200, 503])
    func logoutForgetsTheTokensAndDoesNotReplantTheSpentOnes(status: Int) throws {
        let auth = Rig.oauth2 + #", "revoke_url": "https://login.example/revoke""#
        try rig.harness.folder.write(Rig.descriptor(auth: auth), to: "providers/test.json")
        rig.harness.transport.answer { _ in Response(status: status) }
        let logout = try rig.logout()
        #expect(rig.tokenRequests.map { $0.form["token"] } == ["refresh-2", "access-2"])
        #expect(logout.wasRevoked == (status == 200))
        #expect((logout.fault == nil) == (status == 200))
        #expect(!logout.canStillSync)
        #expect(try rig.sync().exitStatus == 3)
        #expect(rig.harness.requests.isEmpty)
    }

    @Test(arguments: [(400, true), (503, false)])
    func theSecondRevocationMayBeRefusedButMustArrive(status: Int, isRevoked: Bool) throws {
        let auth = Rig.oauth2 + #", "revoke_url": "https://login.example/revoke""#
        try rig.harness.folder.write(Rig.descriptor(auth: auth), to: "providers/test.json")
        rig.harness.transport.answer { Response(status: $0.form["token"] == "access-2" ? status : 200) }
        let logout = try rig.logout()
        #expect(logout.wasRevoked == isRevoked)
        #expect((logout.fault == nil) == isRevoked)
    }

    @Test func aRefusalOfOldTokensSparesALoginMadeMeanwhile() throws {
        let (account, environment) = try rig.opened()
        let running = try AccountAuth(account: account, environment: environment)
        try rig.login()
        running.requireLogin(because: "The old token was refused.")
        #expect(try rig.sync().exitStatus == 0)
    }

    @Test func theIdentityIsInDoubtAfterALoginOrAChangedSecret() throws {
        func wasConfirmed() throws -> Bool {
            let (account, environment) = try rig.opened()
            let auth = try AccountAuth(account: account, environment: environment)
            defer { auth.confirm(as: "wren") }
            return auth.isConfirmed(as: "wren")
        }
        _ = try wasConfirmed()
        _ = try refreshTokensAfterExpiry()
        #expect(try wasConfirmed())
        try rig.login()
        #expect(try !wasConfirmed())
        try rig.configure(Rig.seeded.replacing("app-secret", with: "another"))
        #expect(try !wasConfirmed())
    }
}
