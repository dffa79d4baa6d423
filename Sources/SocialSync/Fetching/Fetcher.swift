import SocialSyncAuth
import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport

/// One attempt at one page, start to finish.
struct Attempt: Sendable {
    var verdict: Verdict
    /// Without its body.
    var response: Response?
    /// How many requests left, redirects included.
    var sent = 0
    /// One redacted line, for `--verbose`.
    var summary = ""
}

/// Signs, sends, follows redirects and reads the reply. It blocks, and touches neither the database nor the schedule.
struct Fetcher: Sendable {
    private static let redirectLimit = 5

    let transport: any Transport
    let clock: any WallClock
    let auth: AccountAuth

    /// Without `mayRecover`, refused credentials are not renewed again.
    func attempt(_ page: PageRequest, timeout: Duration, mayRecover: Bool) -> Attempt {
        var attempt = Attempt(verdict: .skip)
        do {
            attempt.verdict = try exchange(page, timeout: timeout, mayRecover: mayRecover, noting: &attempt)
        } catch let error as TransportError {
            attempt.verdict = error.kind == .permanent ? .fail(error.description) : .retry(error.description)
        } catch let error as AuthError {
            attempt.verdict = Verdict(error)
        } catch {
            attempt.verdict = .fail(auth.redact("\(error)"))
        }
        if case .needsLogin(let cause) = attempt.verdict { auth.requireLogin(because: cause) }
        let outcome = attempt.response.map { String($0.status) } ?? (attempt.sent > 0 ? "no reply" : "not sent")
        attempt.summary = auth.redact("\(page.request.method) \(page.request.url) -> \(outcome)")
        return attempt
    }

    private func exchange(_ page: PageRequest, timeout: Duration, mayRecover: Bool, noting attempt: inout Attempt)
        throws -> Verdict
    {
        var (request, timeLeft) = (page.request, timeout)
        for _ in 0...Self.redirectLimit {
            let signed = try auth.authorize(request)
            let sentAt = clock.now
            (attempt.sent, attempt.response) = (attempt.sent + 1, nil)
            var response = try transport.send(signed, timeout: timeLeft)
            timeLeft -= clock.now - sentAt
            attempt.response = Response(status: response.status, headers: response.headers)
            // A provider may echo the credentials in its links. They must not be stored, and are added afresh anyway.
            func follow(_ link: String) throws(Failure) -> WebAddress {
                var target = try page.follow(link, from: request.url)
                let own = request.url.parameters
                for (name, _) in signed.url.parameters.pairs where own[name] == nil { target[parameter: name] = nil }
                return target
            }
            if [301, 302, 303, 307, 308].contains(response.status), let location = response.headers["Location"] {
                request.url = try follow(location)
                if response.status < 307 { (request.method, request.body) = ("GET", []) }
                continue
            }
            response.body = auth.scrub(response.body)
            switch page.verdict(on: response, now: clock.now, redact: auth.redact) {
            case .page(var contents, let validator, _) where page.stream.definition.paging.followsLinks:
                do {
                    contents.next = try contents.next.map(follow)?.target
                    return .page(contents, validator: validator)
                } catch {
                    (contents.next, contents.hasMore) = (nil, contents.hasMore ?? true)
                    return .page(contents, fault: error.description)
                }
            case .refused(let cause):
                guard mayRecover else { return .fail(cause) }
                switch try auth.recover(from: response, to: signed) {
                case .retry: return .resend
                case .needsLogin(let reason):
                    return .needsLogin(cause.followed(by: auth.redact(reason).capitalizingFirst))
                case .fail(let reason): return .fail(cause.followed(by: auth.redact(reason).capitalizingFirst))
                }
            case let verdict: return verdict
            }
        }
        return .fail("the provider redirected more than \(Self.redirectLimit) times")
    }
}

extension Verdict {
    init(_ error: AuthError) {
        switch error {
        case .needsLogin(let cause): self = .needsLogin(cause)
        case .unavailable(let cause, let delay): self = .retry(cause, after: delay)
        case .misconfigured(let cause): self = .accountFailed(cause)
        }
    }
}

extension String {
    fileprivate var capitalizingFirst: String { prefix(1).uppercased() + dropFirst() }
}
