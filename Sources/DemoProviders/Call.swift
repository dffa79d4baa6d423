import SocialSyncHTTP
import SocialSyncSupport

/// One request, and what the provider knows beside it when it answers.
package struct Call {
    package let request: Request
    package let now: Instant
    /// The index of the invented person who approves a login, or nil if it is refused.
    package var consentingUser: Int? = 0
    /// The most records on a page, however many were asked for.
    package var pageLimit = Int.max
    /// The app's login callbacks, besides any on loopback.
    package var registeredCallbacks: [String] = []

    /// A query parameter.
    subscript(name: String) -> String? { request.url[parameter: name] }

    /// Such as `GET /oauth/identity`.
    var route: String { "\(request.method) \(request.url.path)" }

    /// What stands in place of the pattern's `*` segment (empty if it has none), or nil if the path is another.
    func match(_ pattern: String) -> String? {
        let wanted = pattern.split(separator: "/")
        let given = request.url.path.dropFirst().split(separator: "/", omittingEmptySubsequences: false)
        guard wanted.count == given.count, zip(wanted, given).allSatisfy({ $0 == "*" || $0 == $1 }) else { return nil }
        return wanted.firstIndex(of: "*").map { given[$0].percentDecoded } ?? ""
    }

    /// What follows `scheme` in the Authorization header.
    func credentials(_ scheme: String) -> String? {
        let (word, rest) = (request.headers["Authorization"] ?? "").cut(at: " ")
        return word.lowercased() == scheme.lowercased() ? rest : nil
    }

    /// The `id:secret` of HTTP Basic.
    var basicCredentials: String? { credentials("Basic").flatMap { [UInt8](base64: $0) }.map { String(utf8: $0) } }

    func isRegistered(callback: String) -> Bool {
        registeredCallbacks.contains(callback) || WebAddress(callback)?.isLoopback == true
    }

    /// Nil if the parameter is absent; refused if it is no whole number within `range`.
    func number(_ name: String, in range: ClosedRange<Int> = 1...Int.max, or refusal: (String) -> Refusal) throws
        -> Int?
    {
        guard let text = self[name] else { return nil }
        guard let number = Int(text), range.contains(number) else { throw refusal(name) }
        return number
    }

    func pageSize(asked: Int) -> Int { min(asked, pageLimit) }
}

extension Array {
    /// Pages count from 1, and one past the end is empty.
    func page(_ number: Int, size: Int) -> [Element] {
        number > count ? [] : Array(dropFirst((number - 1) * size).prefix(size))
    }
}
