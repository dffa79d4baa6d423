import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport
import Synchronization

/// Plays the provider for one run of a replay.
final class ExchangePlayer: Transport {
    private let always: [Exchange]
    private let pending: Mutex<[Exchange]>
    private let strays = Mutex<[Request]>([])

    init(_ exchanges: [Exchange], always: [Exchange]) {
        self.always = always
        pending = Mutex(exchanges)
    }

    func send(_ request: Request, timeout: Duration) throws(TransportError) -> Response {
        func matches(_ exchange: Exchange) -> Bool {
            exchange.hasPath(of: request) && exchange.differences(from: request).isEmpty
        }
        let next: Exchange? = pending.withLock { list in
            guard let index = list.firstIndex(where: matches) else { return nil }
            return list.remove(at: index)
        }
        if let exchange = next ?? always.first(where: matches) { return exchange.reply }
        strays.withLock { $0.append(request) }
        throw TransportError(.permanent, "the replay does not hold this request")
    }

    /// Reports each request that the replay lacks, at the exchange that comes closest to it, or else at `run`.
    /// `errors` are the streams', which may tell why a request was never sent. Returns whether there was a difference.
    func reportDifferences(in run: Field, errors: [String]) -> Bool {
        let unasked = pending.withLock { $0 }
        let strays = strays.withLock { $0 }
        for request in strays {
            let line = "\(request.method) \(request.url)"
            let similar = (unasked + always).filter { $0.hasPath(of: request) }
            let closest = similar.min { $0.differences(from: request).count < $1.differences(from: request).count }
            if let closest {
                let differences = closest.differences(from: request).joined(separator: "; ")
                closest.field.report("the request differs: \(differences). It was \(line)")
            } else {
                run.report("unexpected request: \(line)")
            }
        }
        // A stray request ends its walk, so the later pages of that path are no news.
        let hint = strays.isEmpty ? errors.first.map { "A stream's error: \($0)" } : nil
        for exchange in unasked where !strays.contains(where: exchange.hasPath) {
            exchange.field.report("this request was never sent.".followed(by: hint))
        }
        return !strays.isEmpty || !unasked.isEmpty
    }
}
