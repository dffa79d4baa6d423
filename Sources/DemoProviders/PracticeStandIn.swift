import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// An invented notes service that no built-in descriptor covers, for the tutorial.
package struct PracticeStandIn: StandIn {
    package static let token = "practice-token"

    private static let noteCount = 25
    private static let firstNote = Instant(milliseconds: 1_767_258_000_000)
    private static let teas = phrases("Sencha|Assam|Oolong|Rooibos|Genmaicha|Darjeeling|Pu-erh")
    private static let verdicts = phrases("bright &amp; grassy|good with toast|<em>too</em> long in the pot")

    package let clock: any WallClock

    package init(clock: any WallClock) { self.clock = clock }

    package func answer(_ call: Call) throws -> Response {
        guard call.credentials("Bearer") == Self.token else {
            throw Refusal(401, message: "Send the header 'Authorization: Bearer TOKEN'.")
        }
        switch call.route {
        case "GET /me": return .json(Self.user)
        case "GET /notes": return .json(try Self.notes(call))
        default: throw Refusal(404, message: "There are only /me and /notes.")
        }
    }

    private static var user: JSONValue {
        let person = Person(index: 0)
        return ["id": 7, "username": .string(person.handle()), "name": .string(person.name)]
    }

    private static func notes(_ call: Call) throws -> JSONValue {
        let invalid = { (name: String) in Refusal(400, message: "\(name) is invalid.") }
        let since = try call.number("since_id", or: invalid) ?? 0
        let start = try call["cursor"].map { cursor in
            guard cursor.hasPrefix("c"), let id = Int(cursor.dropFirst()) else { throw invalid("cursor") }
            return id
        }
        let ids = (1...noteCount).reversed().filter { $0 > since && $0 <= start ?? .max }
        let size = call.pageSize(asked: try call.number("limit", in: 1...10, or: invalid) ?? 3)
        let notes = ids.prefix(size).map { id -> JSONValue in
            [
                "id": JSONValue(id), "body": "<p>\(teas[cycling: id]): \(verdicts[cycling: id])</p>",
                "created": JSONValue((firstNote + .days(id)).epochSeconds), "labels": [id % 2 == 0 ? "Home" : "Work"],
                "user": user,
            ]
        }
        return ["notes": .array(notes), "next_cursor": JSONValue(ids.dropFirst(size).first.map { "c\($0)" })]
    }
}
