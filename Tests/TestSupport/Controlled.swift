import SocialSyncDemoProviders
import SocialSyncHTTP
import SocialSyncSupport

/// A stand-in with a log of its calls, and switches that a test can set.
package final class Controlled<Provider: StandIn>: StandIn {
    package struct LoggedCall: Sendable {
        package let time: Instant
        package let request: Request
        package let response: Response
    }

    package let provider: Provider
    private let consent = Shared(Consent.asFirstUser)
    private let pageLimit = Shared(Int.max)
    private let callbacks = Shared<[String]>([])
    private let calls = Shared<[LoggedCall]>([])

    package init(_ provider: Provider) { self.provider = provider }

    package var clock: any WallClock { provider.clock }

    /// Oldest first.
    package var log: [LoggedCall] { calls.value }

    /// What the person at the authorize page does from now on.
    package func setConsent(_ consent: Consent) { self.consent.value = consent }

    /// Sends at most this many records a page, however many were asked for.
    package func limitPages(to size: Int) { pageLimit.value = size }

    /// Accepts this login callback, besides any on loopback.
    package func register(callback: String) { callbacks.update { $0.append(callback) } }

    package func answer(_ call: Call) -> Response {
        var call = call
        call.consentingUser = consent.value.user
        call.pageLimit = pageLimit.value
        call.registeredCallbacks = callbacks.value
        let response = Response { try provider.answer(call) }
        calls.update { $0.append(LoggedCall(time: call.now, request: call.request, response: response)) }
        return response
    }
}

package enum Consent: Sendable {
    case asFirstUser, asSecondUser, refused

    fileprivate var user: Int? {
        switch self {
        case .asFirstUser: 0
        case .asSecondUser: 1
        case .refused: nil
        }
    }
}
