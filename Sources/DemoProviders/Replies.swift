import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// Ends the handling of a request with the provider's error reply.
struct Refusal: Error {
    let response: Response

    init(_ response: Response) { self.response = response }
    init(_ status: Int, _ body: JSONValue) { response = .json(body, status: status) }

    /// The `{"message": …}` error that several providers use.
    init(_ status: Int, message: String) { self.init(status, ["message": .string(message)]) }
}

extension Response {
    /// What `answer` returns, or the reply that it refuses with.
    package init(catching answer: () throws -> Response) {
        do { self = try answer() } catch { self = (error as? Refusal)?.response ?? Response(status: 500) }
    }

    static func json(_ body: JSONValue, status: Int = 200) -> Response {
        text(body.text, status: status, type: "application/json; charset=utf-8")
    }

    static func text(_ body: String, status: Int = 200, type: String = "text/plain") -> Response {
        Response(status: status, headers: ["Content-Type": type], body: body.bytes)
    }

    /// A login page. Its message and code are the sandbox's own, never the caller's, so nothing needs escaping.
    static func page(_ message: String, code: String? = nil, status: Int = 200) -> Response {
        let shown = code.map { "<p><code>\($0)</code></p>" } ?? ""
        return text(
            "<!doctype html><title>Sandbox</title><p>\(message)</p>\(shown)", status: status,
            type: "text/html; charset=utf-8")
    }

    static func redirect(to callback: String, adding form: Form) -> Response {
        Response(status: 302, headers: ["Location": callback + (callback.contains("?") ? "&" : "?") + form.encoded])
    }
}

extension JSONValue {
    /// An object's members followed by those of `other`.
    func adding(_ other: JSONValue) -> JSONValue {
        guard case .object(let own) = self, case .object(let more) = other else { return self }
        return .object(own + more)
    }

    /// An object with only the members named.
    func keeping(_ names: Set<String>) -> JSONValue {
        guard case .object(let members) = self else { return self }
        return .object(members.filter { names.contains($0.name) })
    }

    /// Null in place of an empty array or object.
    var unlessEmpty: JSONValue {
        switch self {
        case .array(let elements) where elements.isEmpty: .null
        case .object(let members) where members.isEmpty: .null
        default: self
        }
    }
}

extension Instant {
    /// The time in a US zone, such as `2026-01-22T04:32:49-08:00`. Summer time is taken as April to October.
    func local(winterHoursBehind: Int) -> String {
        let isSummer = ("04"..."10").contains(String(day.dropFirst(5).prefix(2)))
        let hours = winterHoursBehind - (isSummer ? 1 : 0)
        return "\((self - .hours(hours)).description.dropLast())-0\(hours):00"
    }
}
