import SocialSync
import SocialSyncDemoProviders
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// A shipped descriptor that is tested against a stand-in.
struct StandInProvider<Provider: StandIn>: TestedProvider {
    let user: StandInAccount
    /// One who may sync every stream, if `user` may not.
    var fullUser: StandInAccount?
    let make: @Sendable (VirtualClock) -> Provider
    /// How the path of the stream that `faults` are about ends.
    let faultyPath: String
    let faults: [FaultCase]

    var id: String { user.provider }
    var account: String { user.keys }

    /// Fails the test unless each of these streams brings something from the stand-in.
    func expectEntries(in streams: [String]) throws {
        let rig = try ProviderRig(make, fullUser ?? user, streams: streams)
        try rig.sync()
        #expect(try rig.rows("SELECT stream FROM streams WHERE state = 'ok'").sorted() == streams.sorted())
        for stream in try rig.account.streams where stream.definition.type != .identity {
            #expect(try rig.keys(stream.name) != [], "\(stream.name)")
        }
    }

    func handler(suffering fault: FaultCase, clock: VirtualClock) -> FakeTransport.Handler {
        make(clock).handler(answering: faultyPath, with: fault.reply)
    }
}

struct StandInAccount: Sendable {
    let provider: String
    var auth: String?
    var secrets: KeyValuePairs<String, String> = [:]
    var vars: KeyValuePairs<String, String> = [:]

    /// Its members in a config, as JSON.
    var keys: String {
        let secrets = JSONValue.object(secrets.map { ($0, .string($1)) })
        let vars = JSONValue.object(vars.map { ($0, .string($1)) })
        return #""auth": \#(JSONValue(auth).text), "secrets": \#(secrets.text), "vars": \#(vars.text)"#
    }

    /// Logs in by the browser and syncs, all over loopback HTTP. Returns the folder that holds the database.
    func logInAndSync(at standIn: any StandIn, streams: [String]) throws -> ScratchFolder {
        let server = try standIn.serve()
        defer { server.stop() }
        let folder = try ScratchFolder()
        let keys = keys + #", "redirect_uri": "http://127.0.0.1:0/callback""#
        let config = accountConfig(provider: provider, keys: keys, streams: streams, origin: server.origin)
        let engine = try Engine(configPath: folder.write(config, to: "config.json"))
        let visitor = Visitor(visit: { address in
            #expect(throws: Never.self) { try Browser.visit(address.description) }
            return nil
        })
        try visitor.logIn(to: engine, options: .init(timeout: .seconds(60)))
        #expect(try engine.sync().streams.compactMap(\.error) == [])
        return folder
    }
}

extension ProviderRig where Provider: StandIn {
    /// The stand-in shares the engine's virtual clock.
    init(_ make: (VirtualClock) -> Provider, _ account: StandInAccount, streams: [String]? = nil) throws {
        let clock = VirtualClock()
        let provider = make(clock)
        let config = accountConfig(provider: account.provider, keys: account.keys, streams: streams)
        self.init(provider: provider, harness: try Harness(config: config, clock: clock) { provider.respond(to: $0) })
    }

    /// From now on, requests whose path ends like this get `reply`.
    func answer(_ ending: String, with reply: Response) {
        harness.transport.answer(with: provider.handler(answering: ending, with: reply))
    }
}

extension StandIn {
    fileprivate func handler(answering ending: String, with reply: Response) -> FakeTransport.Handler {
        { $0.url.path.hasSuffix(ending) ? reply : respond(to: $0) }
    }
}
