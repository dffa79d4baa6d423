import SocialSyncHTTP

@testable import SocialSyncDemoProviders

extension Form {
    var sortedPairs: [String] { pairs.map { "\($0.name)=\($0.value)" }.sorted() }
}

extension Request {
    func bears(_ token: String) -> Bool { headers["Authorization"] == "Bearer \(token)" }

    /// Whether the form has exactly these fields. The value `*` stands for any.
    func sends(_ fields: String) -> Bool {
        let wanted = Form(parsing: fields)
        return Form(form.pairs.map { ($0.name, wanted[$0.name] == "*" ? "*" : $0.value) }).sortedPairs
            == wanted.sortedPairs
    }

    /// Whether it has an OAuth 1.0a signature by the app of `oauth1App`, and by this token if there is one.
    func isSigned(token: String?, verifier: String? = nil) -> Bool {
        guard let signed = SignedRequest(self) else { return false }
        return signed["oauth_signature_method"] == "HMAC-SHA1" && signed["oauth_consumer_key"] == "app-key"
            && signed["oauth_token"] == token && signed["oauth_verifier"] == verifier
            && signed.isSigned(consumerSecret: "app-secret", tokenSecret: token.map { "\($0)-secret" } ?? "")
    }
}

let oauth1App = #""consumer_key": "app-key", "consumer_secret": "app-secret""#
let oauth1Secrets = #""secrets": {\#(oauth1App), "token": "good-token", "token_secret": "good-token-secret"}"#

/// An OAuth 2 token reply.
func tokens(_ access: String, refresh: String? = nil, seconds: Int = 3600) -> String {
    let refresh = refresh.map { #", "refresh_token": "\#($0)""# } ?? ""
    return #"{"access_token": "\#(access)", "token_type": "bearer", "expires_in": \#(seconds)\#(refresh)}"#
}
