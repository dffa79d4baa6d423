import SocialSyncHTTP
import SocialSyncSupport

extension OAuth2 {
    /// RFC 8628: the person types a code on any other device while this one polls.
    func deviceTokens(_ dialogue: LoginDialogue) throws(AuthError) -> Tokens {
        let start = try post(scoped([("client_id", client().id)]), to: scheme.deviceURL, key: "device_url")
        try start.requireSuccess(offering: "the app's key")
        let form: Form = [
            ("grant_type", "urn:ietf:params:oauth:grant-type:device_code"),
            ("device_code", try start.required("device_code")),
        ]
        guard let address = (start["verification_uri"] ?? start["verification_url"]).flatMap(WebAddress.init) else {
            throw start.missing("verification_uri")
        }
        let code = try start.required("user_code").printable
        dialogue.prompter.say("Open this address on any device, and enter the code \(code)")
        dialogue.prompter.show(address)
        var interval = start.seconds("interval") ?? .seconds(5)
        let deadline =
            context.now + min(start.seconds("expires_in") ?? dialogue.options.timeout, dialogue.options.timeout)
        while context.now < deadline {
            context.environment.clock.sleep(for: min(interval, deadline - context.now))
            if let tokens = try poll(form, interval: &interval, in: dialogue) { return tokens }
        }
        throw .needsLogin("The code expired before it was entered.")
    }

    /// Nil while the person has not answered.
    private func poll(_ form: Form, interval: inout Duration, in dialogue: LoginDialogue) throws(AuthError) -> Tokens? {
        do throws(AuthError) {
            let reply = try requestTokens(form)
            switch reply.errorCode {
            case "authorization_pending": break
            case "slow_down": interval = max(reply.seconds("interval") ?? .zero, interval + .seconds(5))
            case "access_denied": throw .needsLogin("Access was refused at the provider.")
            case "expired_token", "token_expired": throw .needsLogin("The code expired before it was entered.")
            default:
                tellOfMissingScopes(granted: reply["scope"], in: dialogue)
                return try tokens(in: reply, offering: "the device code")
            }
        } catch {
            guard case .unavailable(_, let delay) = error else { throw error }
            interval = max(delay ?? .zero, min(interval * 2, .minutes(1)), interval)
        }
        return nil
    }
}

extension TokenReply {
    fileprivate func seconds(_ name: String) -> Duration? {
        self[name].flatMap(Int.init(wholeNumber:)).map { .seconds(min(max($0, 1), 86400)) }
    }
}
