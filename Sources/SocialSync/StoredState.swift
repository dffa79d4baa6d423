import SocialSyncRecords
import SocialSyncSupport

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A value that is kept between runs as JSON, in a column of the database. Its keys never change.
protocol StoredState: Codable {}

extension StoredState {
    /// Throws if the text is damaged. It must not be taken for an empty state, which would forget what is missing.
    init(json: String) throws { self = try JSONDecoder().decode(Self.self, from: Data(json.utf8)) }

    func json() throws -> String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        return String(decoding: try encoder.encode(self), as: UTF8.self)
    }
}

/// Stored as milliseconds since 1970.
extension Instant: Codable {
    package init(from decoder: any Decoder) throws { self.init(milliseconds: try Int(from: decoder)) }

    package func encode(to encoder: any Encoder) throws { try milliseconds.encode(to: encoder) }
}

/// An id is stored as a string, and a time as a number.
extension Mark: Codable {
    package init(from decoder: any Decoder) throws {
        if let id = try? String(from: decoder) { self = .id(id) } else { self = .time(try Instant(from: decoder)) }
    }

    package func encode(to encoder: any Encoder) throws {
        switch self {
        case .id(let id): try id.encode(to: encoder)
        case .time(let time): try time.encode(to: encoder)
        }
    }
}

/// A value whose `init()` is what it has before anything happens.
protocol HasBlank: Equatable, Codable {
    init()
}

extension Bool: HasBlank {}
extension Int: HasBlank {}
extension Array: HasBlank where Element: Equatable & Codable {}

/// A key that is left out while its value is blank. State that was stored before the key existed reads the same way.
@propertyWrapper
struct Omittable<Value: HasBlank>: Equatable, Codable {
    var wrappedValue: Value

    init(wrappedValue: Value) { self.wrappedValue = wrappedValue }
    init(from decoder: any Decoder) throws { wrappedValue = try Value(from: decoder) }

    func encode(to encoder: any Encoder) throws { try wrappedValue.encode(to: encoder) }
}

extension KeyedDecodingContainer {
    func decode<Value>(_: Omittable<Value>.Type, forKey key: Key) throws -> Omittable<Value> {
        Omittable(wrappedValue: try decodeIfPresent(Value.self, forKey: key) ?? Value())
    }
}

extension KeyedEncodingContainer {
    mutating func encode<Value>(_ value: Omittable<Value>, forKey key: Key) throws {
        if value.wrappedValue != Value() { try encode(value.wrappedValue, forKey: key) }
    }
}
