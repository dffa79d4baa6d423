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
