import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// A saved reply, and a guess at where its records are and how it pages.
package struct Sample {
    private static let listNames = ["data", "items", "results", "records", "entries", "children", "feed", "values"]
    private static let sideNames = ["errors", "includes", "included", "links", "meta", "warnings"]
    /// The key that holds a cursor, and the parameter that usually takes it back.
    private static let cursors: KeyValuePairs = [
        "nextcursorstr": "cursor", "nextcursor": "cursor", "nextpagetoken": "pageToken",
        "nexttoken": "pagination_token",
        "endcursor": "after", "cursor": "cursor", "after": "after", "next": "cursor",
    ]

    let records: [JSONNode]
    let recordsPath: String
    /// It is one record and no list.
    let isSingle: Bool
    private let envelope: [Leaf]
    private let link: String?

    package init(_ reply: Response, file: String) throws(Failure) {
        guard reply.isSuccess else {
            throw Failure("\(file) is an HTTP \(reply.status). Save a reply that has records.")
        }
        let root: JSONNode
        do {
            root = try JSONNode(parsing: reply.body)
        } catch {
            throw Failure("\(file) is not JSON: \(error.reason). Save the reply again, as it came.")
        }
        link = Link.all(in: reply.headers["Link"] ?? "").first { $0.relations.contains("next") }?.target
        let leaves = Leaf.all(in: [root])
        let objects = { (node: JSONNode?) in node?.elements.filter { $0.kind == .object } ?? [] }
        let owner = leaves.named("id idstr did") { $0.keys.count == 1 || ["data", "user"].contains($0.keys[0]) }
        let lists = leaves.filter { leaf in
            !objects(leaf.nodes.first).isEmpty && !leaf.words.contains(where: Self.sideNames.contains)
                // The lists inside one record, such as its tags, are not what the reply is about.
                && (owner == nil || Self.listNames.contains(leaf.name))
        }
        if let list = lists.max(by: { $0.nodes[0].raw.count < $1.nodes[0].raw.count }) {
            records = objects(list.nodes.first)
            recordsPath = list.path
            isSingle = false
        } else if let owner {
            let holder = leaves.first { $0.keys == owner.keys.dropLast() }
            records = holder?.nodes ?? [root]
            recordsPath = holder?.path ?? "$"
            isSingle = true
        } else {
            records = objects(root)
            recordsPath = "$"
            isSingle = false
        }
        envelope = isSingle ? [] : leaves
        if records.isEmpty { throw Failure("\(file) holds no list of objects. Save a reply that has a few records.") }
    }

    /// What a draft is made from when there is no reply.
    package static func invented() throws(Failure) -> Sample {
        let body = """
            {"data": [{"id": 1, "text": "Hi", "created_at": "2026-01-02", "user": {"id": 1, "username": "a"}}],
             "next_cursor": "a"}
            """
        return try Sample(Response(status: 200, body: body.bytes), file: "")
    }

    /// The next page's address, which tells where the API is.
    var nextAddress: WebAddress? { (link ?? nextURL?.texts.first).flatMap(WebAddress.init) }

    private var nextURL: Leaf? {
        envelope.named("next nexturl nextpageurl nextlink nextpage href") { leaf in
            (leaf.name != "href" || leaf.words.dropLast().last == "next")
                && leaf.texts.contains { $0.hasPrefix("http") || $0.hasPrefix("/") }
        }
    }

    var paging: JSONValue? {
        if link != nil { return ["type": "link"] }
        let scalar = { (leaf: Leaf) in leaf.nodes.allSatisfy { [.string, .number, .null].contains($0.kind) } }
        if let pages = envelope.named("pages totalpages pagecount lastpage") {
            return ["type": "page", "param": "page", "pages": .string(pages.path)]
        }
        if let next = nextURL ?? envelope.named("next nexturl", where: { $0.nodes[0].kind == .null }) {
            return ["type": "url", "next": .string(next.path)]
        }
        for (name, parameter) in Self.cursors {
            guard let next = envelope.named(name, where: scalar) else { continue }
            let isNumbered = next.texts.contains { Int($0) != nil } && name.hasPrefix("nextcursor")
            let paging: JSONValue = [
                "type": "cursor", "param": .string(parameter), "next": .string(next.path),
                "end": isNumbered ? "0" : .null,
            ]
            return paging.droppingNulls
        }
        if envelope.named("offset") != nil { return ["type": "offset", "param": "offset"] }
        return envelope.named("page currentpage").map { _ in ["type": "page", "param": "page"] }
    }
}
