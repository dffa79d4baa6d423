import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncMapping
import SocialSyncStore
import SocialSyncSupport
import Synchronization

/// What a sync would make of a stream's first page, for a descriptor's author. No record is stored.
package struct Preview {
    /// Without credentials, as are the others.
    package let request: Request
    package private(set) var rows: [Page.Row] = []
    /// The descriptor's keys that yielded nothing.
    package private(set) var misses: [String] = []
    package private(set) var nextPage: Request?
    /// How a later sync would ask for what is new, where that differs from `request`.
    package private(set) var nextSync: Request?
    /// What would keep a sync from going on, and what it would do.
    package private(set) var fault: String?

    /// Reads a saved reply. Ids that only a sync could know are spelled out, as in `ME_ID`.
    package init(_ stream: Stream, of account: Account, reply: Response, now: Instant) throws(Failure) {
        let names = stream.names.merging(["me.id": "ME_ID", "me.handle": "ME_HANDLE", "parent.id": "PARENT_ID"]) { $1 }
        let first = try PageRequest(stream, of: account, names: names, ask: Walk.Ask())
        var verdict = first.verdict(on: reply, now: now) { $0 }
        if case .page(var page, _, _) = verdict, stream.definition.paging.followsLinks, let link = page.next {
            // A saved reply may come from any server, so only the path and query of its link count.
            page.next = first.request.url.resolving(link)?.target
            verdict = .page(page)
        }
        try self.init(first, verdict: verdict, reply: reply, now: now)
    }

    fileprivate init(_ first: PageRequest, verdict: Verdict, reply: Response?, now: Instant) throws(Failure) {
        let (stream, account) = (first.stream, first.account)
        self.request = first.request
        guard case .page(let page, _, let linkFault) = verdict else {
            fault = verdict.consequence
            return
        }
        rows = page.rows
        let scope = Scope(names: first.names, response: reply, page: try? JSONNode(parsing: reply?.body ?? []))
        misses = Misses.keys(of: stream.definition, shapes: account.descriptor.shapes, in: scope)
        fault = page.wholeRejection.map { _ in "every record was rejected, which fails the stream" }
        guard fault == nil, stream.definition.type != .identity else { return }

        func asking(_ ask: Walk.Ask?) throws(Failure) -> Request? {
            guard let ask else { return nil }
            return try PageRequest(stream, of: account, names: first.names, ask: ask).request
        }
        let asked = Asked(stream, of: account)
        var walk = Walk(stream, asked: asked, state: WalkState(), start: now, isFull: false)
        let progress = walk.accept(page, passes: page.rows.map { _ in nil }, validator: nil, now: now)
        fault = linkFault ?? progress.fault
        guard fault == nil else { return }
        nextPage = try asking(walk.next)
        let head = Walk(stream, asked: asked, state: walk.state, start: now, isFull: false).next
        if stream.definition.since?.parameter != nil, head?.since != nil { nextSync = try asking(head) }
    }
}

extension Engine {
    /// Fetches one page, after the identity and the parent's first page if the request needs them.
    package func preview(_ stream: Stream, of account: Account) throws -> Preview {
        let auth = try AccountAuth(
            account: account, environment: authEnvironment(CredentialFile(path: config.credentials)))
        let recorder = Recorder(environment.transport)
        var recording = environment
        recording.transport = recorder
        let engine = Engine(config: config, environment: recording, observer: observer)
        var identity: [String: String] = [:]

        func fetch(_ stream: Stream) throws -> Preview {
            var parentID: String?
            if let definition = stream.definition.parent.flatMap(account.descriptor.stream(named:)) {
                let parent = try fetch(account.stream(definition))
                parentID = parent.rows.lazy.compactMap(\.entry).first?.record.remoteID
                guard parentID != nil else {
                    throw Failure("its parent '\(definition.name)' gave no entry".followed(by: parent.fault))
                }
            }
            if stream.definition.needsIdentity, identity.isEmpty, let person = try identify(account, auth: auth) {
                (identity["me.id"], identity["me.handle"]) = (person.remoteID, person["handle"])
            }
            var names = stream.names.merging(identity) { $1 }
            names["parent.id"] = parentID
            let first = try PageRequest(stream, of: account, names: names, ask: Walk.Ask())
            let verdict = engine.fetchOnce(first, auth: auth).verdict
            return try Preview(first, verdict: verdict, reply: recorder.last, now: environment.clock.now)
        }
        return try fetch(stream)
    }
}

/// Keeps the last reply, whose body an attempt lets go of.
private final class Recorder: Transport {
    private let transport: any Transport
    private let reply = Mutex<Response?>(nil)

    init(_ transport: any Transport) { self.transport = transport }

    var last: Response? { reply.withLock { $0 } }

    func send(_ request: Request, timeout: Duration) throws(TransportError) -> Response {
        let response = try transport.send(request, timeout: timeout)
        reply.withLock { $0 = response }
        return response
    }
}

extension Verdict {
    fileprivate var consequence: String {
        let action =
            switch self {
            case .page, .unchanged, .skip: "leave the list as it is"
            case .refused, .resend: "renew the credentials and ask again"
            case .retry: "ask again"
            case .wait: "wait"
            case .pause: "pause the app"
            case .restart: "start again from the top"
            case .fail, .accountFailed: "fail"
            case .needsLogin: "ask for a login"
            }
        return (cause ?? "an error rule matches the reply").followed(by: "A sync would \(action).")
    }
}
