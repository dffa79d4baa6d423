import SocialSyncSupport

/// Header fields in order. Names match in any letter case.
public struct Headers: Sendable, ExpressibleByDictionaryLiteral {
    package private(set) var fields: [(name: String, value: String)]

    public init(dictionaryLiteral fields: (String, String)...) { self.fields = fields }

    /// Reading joins repeated fields with a comma. Writing replaces them all.
    public subscript(name: String) -> String? {
        get {
            let values = fields.filter { Self.same($0.name, name) }.map(\.value)
            return values.isEmpty ? nil : values.joined(separator: ", ")
        }
        set {
            fields.removeAll { Self.same($0.name, name) }
            if let newValue { fields.append((name, newValue)) }
        }
    }

    /// Adds a `Name: value` line from the wire. False if the line is no header.
    @discardableResult
    mutating func add(line: String) -> Bool {
        let (name, value) = line.cut(at: ":")
        guard let value, Self.isValid(name: name) else { return false }
        fields.append((name, value.trimmed))
        return true
    }

    /// Takes in a folded line (RFC 9112 section 5.2).
    mutating func continueLastField(with line: String) {
        guard let last = fields.indices.last else { return }
        fields[last].value = "\(fields[last].value) \(line.trimmed)".trimmed
    }

    /// The first field that would break out of its line.
    var invalidName: String? {
        fields.first { !Self.isValid(name: $0.name) || $0.value.utf8.contains { $0 < 32 && $0 != 9 || $0 == 127 } }?
            .name
    }

    package static func isValid(name: String) -> Bool { !name.isEmpty && name.utf8.allSatisfy(\.isTokenCharacter) }

    private static func same(_ a: String, _ b: String) -> Bool {
        a.utf8.count == b.utf8.count && zip(a.utf8, b.utf8).allSatisfy { $0 == $1 || ($0.isLetter && $0 ^ 32 == $1) }
    }
}

extension UInt8 {
    /// RFC 9110 section 5.6.2.
    var isTokenCharacter: Bool { isLetter || isDigit || "!#$%&'*+-.^_`|~".utf8.contains(self) }
}

public struct Request: Sendable {
    public var method: String
    public var url: WebAddress
    public var headers: Headers
    public var body: [UInt8]

    public init(method: String = "GET", url: WebAddress, headers: Headers = [:], body: [UInt8] = []) {
        self.method = method
        self.url = url
        self.headers = headers
        self.body = body
    }

    /// A POST of a form.
    package init(url: WebAddress, form: Form, headers: Headers = [:]) {
        self.init(method: "POST", url: url, headers: headers, body: form.encoded.bytes)
        self.headers["Content-Type"] = Form.contentType
    }

    /// The body's fields; none unless it is declared as a form.
    package var form: Form {
        headers["Content-Type"]?.lowercased().hasPrefix(Form.contentType) == true
            ? Form(parsing: String(utf8: body)) : []
    }
}

public struct Response: Sendable {
    public package(set) var status: Int
    public package(set) var headers: Headers
    public package(set) var body: [UInt8]

    public init(status: Int, headers: Headers = [:], body: [UInt8] = []) {
        self.status = status
        self.headers = headers
        self.body = body
    }

    package var isSuccess: Bool { (200..<300).contains(status) }

    /// The server's own time.
    package var date: Instant? { headers["Date"].flatMap(Instant.init(parsing:)) }

    /// `Retry-After`, as seconds or as a date. Nil if it is absent or nonsense.
    package func retryDelay(now: Instant) -> Duration? {
        guard let text = headers["Retry-After"] else { return nil }
        let delay =
            Double(text).flatMap(Instant.init(epochSeconds:)).map { Duration.milliseconds($0.milliseconds) }
            ?? Instant(parsing: text).map { max($0 - (date ?? now), .zero) }
        return delay.flatMap { (.zero...Self.longestCredibleWait).contains($0) ? $0 : nil }
    }

    /// A monthly quota is the longest that providers are known to have.
    package static let longestCredibleWait = Duration.days(32)
}
