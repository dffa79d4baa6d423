import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// One request that a replay holds, and the reply to it.
struct Exchange: Sendable {
    struct Header: Sendable {
        let name: String
        /// Nil for a header that must not be sent.
        let value: String?
    }

    private static let anyValue = "*"

    /// Its `request`, where differences are reported.
    let field: Field
    let reply: Response
    private let method: String
    private let address: WebAddress
    private let checksOrigin: Bool
    private let headers: [Header]
    private let body: JSONNode?

    static func all(in list: Field?, commonHeaders: [Header]) -> [Exchange] {
        (list?.list() ?? []).compactMap { Exchange($0, commonHeaders: commonHeaders) }
    }

    static func requestHeaders(in field: Field?) -> [Header] {
        let present = (field?.members() ?? []).map { Header(name: $0.name, value: $0.field.text()) }
        let nulls = (field?.node.members ?? []).filter { $0.value.kind == .null }
        return present + nulls.map { Header(name: $0.name, value: nil) }
    }

    private init?(_ whole: Field, commonHeaders: [Header]) {
        guard let section = whole.section(.exchange) else { return nil }
        reply = Self.reply(in: section)
        let own = Self.requestHeaders(in: section["request_headers"])
        headers = own + commonHeaders.filter { own.map(\.name).spelling(of: $0.name) == nil }
        body = section["request_body"]?.node
        guard let field = section.required("request"), let line = field.text() else { return nil }
        let (method, rest) = line.trimmed.cut(at: " ")
        let target = rest?.trimmed ?? ""
        checksOrigin = !target.hasPrefix("/")
        guard let address = WebAddress(checksOrigin ? target : "https://any.invalid" + target) else {
            field.report("expected a method and a path, such as \"GET /v1/notes?limit=20\".")
            return nil
        }
        self.field = field
        self.method = method.uppercased()
        self.address = address
    }

    private static func reply(in section: Section) -> Response {
        var headers: Headers = [:]
        for (name, field) in section["headers"]?.members() ?? [] { headers[name] = field.text() }
        var body = section["text"]?.text()
        if let json = section["body"] {
            section.forbid(["text"], because: "a reply has either 'body' or 'text'")
            // Written afresh, since the file may have comments in it.
            body = JSONValue(json.node).text
        }
        return Response(status: section["status"]?.int(in: 200...599) ?? 200, headers: headers, body: body?.bytes ?? [])
    }
}

extension Exchange {
    func hasPath(of request: Request) -> Bool { address.path.percentDecoded == request.url.path.percentDecoded }

    /// How `request` departs from this one; nothing if it matches.
    func differences(from request: Request) -> [String] {
        var found: [String] = []
        if method != request.method { found.append("the method is \(request.method)") }
        if checksOrigin, address.origin != request.url.origin { found.append("it goes to \(request.url.origin)") }
        if !hasPath(of: request) { found.append("the path is \(request.url.path)") }
        found += Self.differences(of: request.url.parameters, from: address.parameters, noun: "parameter")
        for header in headers {
            let sent = [request.headers[header.name]].compactMap(\.self)
            let wanted = [header.value].compactMap(\.self)
            if let text = Self.difference(of: sent, from: wanted) {
                found.append("the header '\(header.name)' \(text)")
            }
        }
        return found + bodyDifferences(from: request)
    }

    private func bodyDifferences(from request: Request) -> [String] {
        let text = String(utf8: request.body)
        if let form = body?.string {
            return Self.differences(of: Form(parsing: text), from: Form(parsing: form), noun: "form field")
        }
        let isSame: Bool
        if let body {
            isSame = (try? JSONNode(parsing: request.body))?.hasSameContent(as: body) == true
        } else {
            isSame = text.isEmpty
        }
        return isSame ? [] : ["the body is '\(text.shortened(to: 200))'"]
    }

    private static func differences(of sent: Form, from wanted: Form, noun: String) -> [String] {
        let sent = Dictionary(grouping: sent.pairs, by: \.name).mapValues { $0.map(\.value) }
        let wanted = Dictionary(grouping: wanted.pairs, by: \.name).mapValues { $0.map(\.value) }
        return Set(sent.keys).union(wanted.keys).sorted().compactMap { name in
            difference(of: sent[name] ?? [], from: wanted[name] ?? []).map { "the \(noun) '\(name)' \($0)" }
        }
    }

    /// Compares all the values that one name has.
    private static func difference(of sent: [String], from wanted: [String]) -> String? {
        func quoted(_ values: [String]) -> String { values.map { "'\($0)'" }.joined(separator: " and ") }
        if sent.sorted() == wanted.sorted() { return nil }
        if sent.isEmpty { return "is missing" }
        if wanted == [anyValue] { return nil }
        if wanted.isEmpty { return "is extra (\(quoted(sent)))" }
        return "is \(quoted(sent)), not \(quoted(wanted))"
    }
}

extension JSONNode {
    /// Whatever the spacing, the escapes and the order of members.
    func hasSameContent(as other: JSONNode) -> Bool {
        guard kind == other.kind else { return false }
        switch kind {
        case .array: return elements.elementsEqual(other.elements) { $0.hasSameContent(as: $1) }
        case .object:
            return members.count == other.members.count
                && members.allSatisfy { other[$0.name]?.hasSameContent(as: $0.value) == true }
        default: return text == other.text
        }
    }
}
