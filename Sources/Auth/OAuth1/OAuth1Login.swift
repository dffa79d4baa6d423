import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport

extension OAuth1 {
    func logIn(_ dialogue: LoginDialogue) throws(AuthError) {
        switch scheme.grant(named: dialogue.grant) {
        case .threeLegged: try keeper.replace(with: threeLegs(dialogue))
        case .xauth:
            try keeper.replace(
                with: exchange(username: dialogue.secret("username"), password: dialogue.secret("password")))
        case .twoLegged: break
        }
    }

    /// xAuth.
    func exchange(username: String, password: String) throws(AuthError) -> Tokens {
        let form: Form = [("x_auth_mode", "client_auth"), ("x_auth_username", username), ("x_auth_password", password)]
        let url = try context.address(scheme.accessTokenURL, key: "access_token_url")
        let reply = try send(Request(url: url, form: form, headers: context.account.headers))
        return try tokens(in: reply, offering: "the user name and password")
    }

    private func threeLegs(_ dialogue: LoginDialogue) throws(AuthError) -> Tokens {
        let callback = try Callback(dialogue, outOfBand: scheme.hasOutOfBand ? "oob" : nil)
        defer { callback.close() }
        let (temporary, isConfirmed) = try requestToken(callback: callback.uri)
        var address = try context.address(scheme.authorizeURL, key: "authorize_url")
        address[parameter: "oauth_token"] = temporary.access
        // A plain 1.0 server takes the callback here, and sends no verifier.
        if !isConfirmed, callback.uri != "oob" { address[parameter: "oauth_callback"] = callback.uri }
        address.append(Form(scheme.authorizeParameters.pairs(in: context.scope())))
        let expected = Expectation(
            value: "oauth_verifier", noun: "PIN", proofs: ["oauth_token", "denied"], proof: temporary.access ?? "",
            isOptional: !isConfirmed)
        let verifier = try callback.answer(afterVisiting: address, expecting: expected)["oauth_verifier"]?.nonEmpty
        let request = try leg(scheme.accessTokenMethod, scheme.accessTokenURL, key: "access_token_url", parameters: [])
        let reply = try send(request, tokens: temporary, extra: verifier.map { [("oauth_verifier", $0)] } ?? [])
        return try tokens(in: reply, offering: "the PIN or approval, which may be mistyped or too old")
    }

    private func requestToken(callback: String) throws(AuthError) -> (Tokens, isConfirmed: Bool) {
        let parameters = Form(scheme.requestTokenParameters.pairs(in: context.scope()))
        let request = try leg(
            scheme.requestTokenMethod, scheme.requestTokenURL, key: "request_token_url", parameters: parameters)
        let reply = try send(request, extra: [("oauth_callback", callback)])
        do {
            return (try tokens(in: reply, offering: "the app's key"), reply["oauth_callback_confirmed"] == "true")
        } catch {
            guard case .needsLogin(let cause) = error else { throw error }
            throw .misconfigured(
                "\(cause) Check 'consumer_key' and 'consumer_secret', and that the app allows the callback \(callback)."
            )
        }
    }

    private func leg(_ method: String, _ url: Template?, key: String, parameters: Form) throws(AuthError) -> Request {
        var request = Request(url: try context.address(url, key: key), form: [], headers: context.account.headers)
        request.method = method
        request.url.append(parameters)
        return request
    }

    private func tokens(in reply: TokenReply, offering subject: String) throws(AuthError) -> Tokens {
        try reply.requireSuccess(offering: subject)
        return Tokens(access: try reply.required("oauth_token"), secret: reply["oauth_token_secret"] ?? "")
    }
}
