import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport

/// A scheme that sends its secrets as they are, with every request.
protocol FixedScheme: Scheme {}

extension FixedScheme {
    /// Providers lock an account after too many wrong passwords.
    var refusalMayPass: Bool { !secretNames.contains { $0.lowercased().contains("pass") } }
}

/// `token`: secrets that never change, sent in headers or the query.
struct TokenScheme: FixedScheme {
    static let vocabulary = Vocabulary.scheme("token", "headers query")

    let secretNames: [String]
    private let placement: Placement

    init(_ section: Section, values: ValueReader) {
        let values = values.allowing(secrets: true)
        placement = Placement(section, values: values)
        secretNames = values.secretNames
        if section["headers"] == nil, section["query"] == nil {
            section.field.report(#"add 'query' or 'headers', such as {"Authorization": "Bearer {secrets.token}"}."#)
        }
    }

    func mechanism(in context: SchemeContext) throws(AuthError) -> any Mechanism {
        for name in secretNames where try context.secret(name).contains(where: \.isNewline) {
            throw .misconfigured("The secret '\(name)' has several lines. Give the token alone.")
        }
        let scope = context.scope()
        return try FixedCredentials(context, secretNames: secretNames) { placement.applied(to: $0, in: scope) }
    }
}

/// `basic`: a user name and password on every request (RFC 7617).
struct BasicScheme: FixedScheme {
    static let vocabulary = Vocabulary.scheme("basic", "username password")

    let secretNames: [String]
    private let username: Template?
    private let password: Template?

    init(_ section: Section, values: ValueReader) {
        let values = values.allowing(secrets: true)
        username = values.template(section["username"])
        password = values.template(section["password"])
        let implied = ["username", "password"].filter { section[$0] == nil }
        secretNames = implied + values.secretNames.filter { !implied.contains($0) }
    }

    func mechanism(in context: SchemeContext) throws(AuthError) -> any Mechanism {
        for name in secretNames { _ = try context.secret(name) }
        func part(_ template: Template?, _ name: String) -> String {
            guard let template else { return context.secrets[name] ?? "" }
            return template.render(in: context.scope()) ?? ""
        }
        let header = context.basicAuthorization(user: part(username, "username"), password: part(password, "password"))
        return try FixedCredentials(context, secretNames: secretNames) { request in
            var request = request
            request.headers["Authorization"] = header
            return request
        }
    }
}

/// `none`: for public data.
struct NoScheme: Scheme {
    static let vocabulary = Vocabulary.scheme("none", "")

    let secretNames: [String] = []

    func mechanism(in context: SchemeContext) throws(AuthError) -> any Mechanism {
        try FixedCredentials(context, secretNames: []) { $0 }
    }
}

private struct FixedCredentials: Mechanism {
    let vault: Vault
    let appIdentifier: String
    private let secretNames: [String]
    private let apply: @Sendable (Request) -> Request

    init(_ context: SchemeContext, secretNames: [String], apply: @escaping @Sendable (Request) -> Request)
        throws(AuthError)
    {
        vault = try Vault(context)
        appIdentifier = secretNames.first.flatMap { context.secrets[$0] } ?? ""
        self.secretNames = secretNames
        self.apply = apply
    }

    func authorize(_ request: Request) -> Request { apply(request) }

    func recover(from refusal: Response, to rejected: Request) -> Recovery {
        guard !secretNames.isEmpty else {
            return .fail("This needs credentials. Give the account another \"auth\", or leave this stream out.")
        }
        let quoted = secretNames.map { "'\($0)'" }.joined(separator: " and ")
        return .needsLogin("Check \(quoted) in the account's \"secrets\".")
    }
}
