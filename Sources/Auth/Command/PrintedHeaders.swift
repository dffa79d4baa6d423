import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// What an auth command printed.
struct PrintedHeaders {
    private static let example = #"{"headers": {"Authorization": "…"}, "expires_in": 3600}"#
    /// The last words of the names of headers that describe a request or name a person, such as `X-Account-Id`.
    private static let plainEndings = Set(
        """
        accept account agent date email encoding from host id language locale name org organization origin project \
        referer region tenant timestamp type user username version
        """.split(separator: " "))

    let fields: [(name: String, value: String)]
    let renewAt: Instant?

    /// Runs the command, and from then on keeps the credentials that it printed out of sight.
    static func run(_ command: [String], context: SchemeContext) throws(AuthError) -> PrintedHeaders {
        let output: [UInt8]
        do {
            output = try Subprocess.output(of: command, timeout: context.environment.secretTimeout)
        } catch {
            throw .misconfigured("The auth command failed. \(error) Run it by hand to see why.")
        }
        let printed = try PrintedHeaders(output: output, now: context.now)
        for (name, value) in printed.fields where maybeSecret(name) {
            context.redactor.learn(value)
            // A reply would echo the token without the word before it.
            value.cut(at: " ").after.map(context.redactor.learn)
        }
        return printed
    }

    private init(output: [UInt8], now: Instant) throws(AuthError) {
        let root = try? JSONNode(parsing: SavedText.utf8(from: output))
        fields = (root?["headers"]?.members ?? []).map { ($0.name, $0.value.text?.trimmed ?? "") }
        guard !fields.isEmpty,
            fields.allSatisfy({ Headers.isValid(name: $0.name) && !$0.value.isEmpty && $0.value == $0.value.printable })
        else { throw .misconfigured("The auth command printed no usable headers. It should print \(Self.example).") }
        let expiry = root?["expires_at"]?.text.flatMap {
            Instant(parsing: $0) ?? Double(decimal: $0).flatMap(Instant.init(epochSeconds:))
        }
        let lifetime = root?["expires_in"]?.text ?? expiry.map { String(($0 - now).milliseconds / 1000) }
        renewAt = Tokens(access: "", refresh: nil, lifetime: lifetime, now: now).renewAt
    }

    /// A secret is cut out of every reply, which would damage the posts that merely mention a plain header's value. A
    /// leak is the greater harm, so a header is taken for a secret unless its name says otherwise.
    private static func maybeSecret(_ name: String) -> Bool {
        let words = name.lowercased().split { $0 == "-" || $0 == "_" }
        guard let last = words.last, plainEndings.contains(last) else { return true }
        return last == "id" && words.contains { ["session", "token", "auth", "access", "secret"].contains($0) }
    }

    func areIn(_ request: Request) -> Bool { fields.allSatisfy { request.headers[$0.name] == $0.value } }
}
