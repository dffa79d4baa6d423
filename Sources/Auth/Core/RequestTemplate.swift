import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport

/// A request that a descriptor spells out, such as a session's login.
struct RequestTemplate: Sendable {
    static let vocabulary = Vocabulary("a login request", "url method headers query form json")

    let url: Template
    private let method: String
    private let placement: Placement
    private let form: NamedValues?
    private let json: NamedValues?

    /// The address is read with `plain`, so that no secret can choose its host.
    init?(_ field: Field?, plain: ValueReader, values: ValueReader) {
        guard let section = field?.section(Self.vocabulary) else { return nil }
        if section["form"] != nil { section.forbid(["json"], because: "a request has 'form' or 'json', not both") }
        method = section["method"]?.name(from: ["GET", "POST", "PUT", "DELETE"], noun: "method") ?? "POST"
        if method == "GET" { section.forbid(["form", "json"], because: "a GET has no body") }
        placement = Placement(section, values: values)
        form = section["form"].map(values.namedValues)
        json = section["json"].map(values.namedValues)
        guard let url = plain.address(section.required("url")) else { return nil }
        self.url = url
    }

    func send(in context: SchemeContext, with variables: [String: String]) throws(AuthError) -> TokenReply {
        let scope = context.scope(variables)
        var request = Request(
            method: method, url: try context.address(url, key: "url"), headers: context.account.headers)
        if let form {
            request.headers["Content-Type"] = Form.contentType
            request.body = Form(form.pairs(in: scope)).encoded.bytes
        } else if let json {
            request.headers["Content-Type"] = "application/json"
            request.body = (json.json(in: scope) ?? "{}").bytes
        }
        return try context.exchange(placement.applied(to: request, in: scope))
    }
}
