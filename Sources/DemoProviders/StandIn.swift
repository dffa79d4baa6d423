import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// A strict imitation of one provider, over invented data. It serves its API and its login pages at any origin, and
/// may be called from several threads.
package protocol StandIn: Sendable {
    var controls: Controls { get }

    func respond(to request: Request) -> Response

    /// As if every user had withdrawn the app's access. A new login works.
    func revokeTokens()
}

extension StandIn {
    /// Every request so far with its reply, oldest first.
    package var log: [Exchange] { controls.log.withLock { $0 } }

    /// What the person at the authorize page does from now on.
    package func setConsent(_ consent: Consent) { controls.settings.withLock { $0.consent = consent } }

    /// Sends at most this many records a page, however many were asked for.
    package func limitPages(to size: Int) { controls.settings.withLock { $0.pageLimit = max(size, 1) } }

    /// Accepts this login callback, besides any on loopback.
    package func register(callback: String) { controls.settings.withLock { $0.callbacks.append(callback) } }

    /// Serves on loopback until the server is stopped. Port 0 takes any free one.
    package func serve(port: Int = 0) throws -> LoopbackServer {
        try LoopbackServer(port: port, handler: { respond(to: $0) })
    }
}

package enum Consent: Sendable { case asFirstUser, asSecondUser, refused }

package struct Exchange: Sendable {
    package let time: Instant
    package let request: Request
    package let response: Response
}

/// The clock, switches and log that every stand-in has.
package final class Controls: Sendable {
    struct Settings {
        var consent = Consent.asFirstUser
        var pageLimit = Int.max
        var callbacks: [String] = []
    }

    let clock: any WallClock
    fileprivate let settings = Mutex(Settings())
    fileprivate let log = Mutex<[Exchange]>([])

    init(clock: any WallClock) { self.clock = clock }

    /// Dates and logs what `answer` returns or refuses with.
    func exchange(_ request: Request, answer: (Call) throws -> Response) -> Response {
        let call = Call(request: request, now: clock.now, settings: settings.withLock { $0 })
        var response = Response { try answer(call) }
        response.headers["Date"] = call.now.httpDate
        log.withLock { $0.append(Exchange(time: call.now, request: request, response: response)) }
        return response
    }
}
