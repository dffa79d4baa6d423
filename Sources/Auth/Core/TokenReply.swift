import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// The answer of a login or token endpoint, in JSON or as a form.
struct TokenReply {
    private static let wrongAppCodes = [
        "invalid_client", "incorrect_client_credentials", "consumer_key_unknown", "consumer_key_rejected",
    ]
    private static let wrongSettingCodes = ["invalid_scope", "unsupported_grant_type", "device_flow_disabled"]
    private static let passingCodes = ["temporarily_unavailable", "server_error", "slow_down"]

    let response: Response
    private let host: String
    private let context: SchemeContext
    /// A form's fields are made into an object. Nil if the body is neither.
    private let root: JSONNode?

    init(_ response: Response, from address: WebAddress, context: SchemeContext) {
        self.response = response
        host = address.host
        self.context = context
        root = (try? JSONNode(parsing: response.body)) ?? Self.formObject(String(utf8: response.body).trimmed)
        for name in ["access_token", "refresh_token", "id_token", "oauth_token_secret", "client_secret", "device_code"]
        {
            root?[name]?.string.map(context.redactor.learn)
        }
    }

    private static func formObject(_ text: String) -> JSONNode? {
        let (name, value) = text.cut(at: "=")
        guard value != nil, name == name.percentEncoded() else { return nil }
        return try? JSONNode(parsing: JSONValue.object(Form(parsing: text).pairs.map { ($0, .string($1)) }).text.bytes)
    }

    subscript(name: String) -> String? {
        guard let value = root?[name], value.bool != false else { return nil }
        return value.text?.nonEmpty
    }

    var scope: Scope { Scope(variables: context.account.variables, response: response, page: root) }

    /// Such as `invalid_grant`.
    var errorCode: String? { self["error"] ?? self["oauth_problem"] }

    /// The status and the provider's own words, fit to show.
    var summary: String {
        let nested = root?["errors"]?.elements.first ?? root?["error"]
        let words =
            self["error_description"] ?? self["message"] ?? self["detail"] ?? nested?["message"]?.text ?? plainError
        let parts = [errorCode, words].compactMap { $0.map(context.redactor.quotable) }
        return (["HTTP \(response.status)"] + parts).joined(separator: ": ")
    }

    /// The body of an error that is neither JSON, a form nor markup.
    private var plainError: String? {
        guard root == nil, !response.isSuccess else { return nil }
        let text = String(utf8: response.body).trimmed
        return text.hasPrefix("<") ? nil : text.nonEmpty
    }

    /// Throws if the reply is an error, whatever its status. `subject` is what was offered, such as `the password`.
    func requireSuccess(offering subject: String) throws(AuthError) {
        let rule = context.account.descriptor.errors.match(in: scope)
        let advice = rule?.message.map { " \($0)" } ?? ""
        switch rule?.action {
        case .retry, .wait, .pause: throw unavailable(advice, delay: rule?.duration)
        case .fail: throw .misconfigured(refusal(of: subject) + advice)
        case .login, .refresh: throw blamesApp ? wrongApp : .needsLogin(refusal(of: subject) + advice)
        default: if !response.isSuccess || errorCode != nil { throw defaultError(offering: subject) }
        }
    }

    /// A reply that passed as a success but lacks `name` is as good as unreadable.
    func missing(_ name: String) -> AuthError {
        .unavailable("The login server \(host) sent no '\(name)' (\(summary)).", retryAfter: nil)
    }

    func required(_ name: String) throws(AuthError) -> String {
        guard let value = self[name] else { throw missing(name) }
        return value
    }

    private func defaultError(offering subject: String) -> AuthError {
        let status = response.status
        let code = errorCode ?? ""
        // A web page, or a 403 that is no JSON or form, comes from a firewall, which knows nothing of the grant.
        let isBlocked = (status == 401 && response.isWebPage) || (status == 403 && root == nil)
        if isBlocked || status >= 500 || [408, 429].contains(status) || Self.passingCodes.contains(code) {
            return unavailable("", delay: nil)
        }
        if blamesApp { return wrongApp }
        guard !Self.wrongSettingCodes.contains(code), response.isSuccess || [400, 401, 403].contains(status) else {
            return .misconfigured("\(refusal(of: "the request")) Check the descriptor's 'auth' and the app's settings.")
        }
        return .needsLogin(refusal(of: subject))
    }

    /// Servers disagree on the code for a wrong app key, and some give it the code of a dead grant.
    private var blamesApp: Bool {
        if Self.wrongAppCodes.contains(errorCode ?? "") { return true }
        if self["error_description"]?.lowercased().contains("client secret") == true { return true }
        return response.status == 401 && errorCode != "invalid_grant" && context.secrets["client_id"] != nil
            && (errorCode == "unauthorized_client" || response.challenges.contains { $0.scheme == "basic" })
    }

    private var wrongApp: AuthError {
        .misconfigured("\(refusal(of: "the app's key")) Check the app's id and secret in the account's \"secrets\".")
    }

    private func refusal(of subject: String) -> String { "\(host) refused \(subject) (\(summary))." }

    private func unavailable(_ advice: String, delay: Duration?) -> AuthError {
        .unavailable(
            "The login server \(host) is unavailable (\(summary)).\(advice)",
            retryAfter: response.retryDelay(now: context.now) ?? delay)
    }
}

extension Response {
    var challenges: [Challenge] { Challenge.all(in: headers["WWW-Authenticate"] ?? "") }
}
