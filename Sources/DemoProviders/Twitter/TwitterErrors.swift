import SocialSyncJSON
import SocialSyncSupport

/// The error bodies of both API versions.
enum TwitterErrors {
    static let unauthorized = plain(401, "Unauthorized")
    static let forbidden = plain(403, "Forbidden")
    static let noSuchPage = coded(404, 34, "Sorry, that page does not exist.")

    private static let problems = "https://api.twitter.com/2/problems/"

    /// The form of v1.1 and of the OAuth 1 endpoints.
    static func coded(_ status: Int, _ code: Int, _ message: String) -> Refusal {
        Refusal(status, ["errors": [["code": JSONValue(code), "message": .string(message)]]])
    }

    static func plain(_ status: Int, _ title: String) -> Refusal {
        Refusal(
            status,
            ["title": .string(title), "type": "about:blank", "status": JSONValue(status), "detail": .string(title)])
    }

    static func problem(_ status: Int, _ title: String, type: String, _ detail: String) -> Refusal {
        Refusal(status, ["title": .string(title), "detail": .string(detail), "type": .string(problems + type)])
    }

    static func invalid(_ parameter: String) -> Refusal {
        problem(400, "Invalid Request", type: "invalid-request", "The `\(parameter)` parameter is not valid here.")
    }

    /// A member of `errors`, which v2 sends under status 200.
    static func missing(_ resource: String, _ id: String, parameter: String) -> JSONValue {
        [
            "title": "Not Found Error", "detail": "Could not find \(resource) with \(parameter): [\(id)].",
            "type": .string(problems + "resource-not-found"), "resource_type": .string(resource),
            "parameter": .string(parameter), "resource_id": .string(id), "value": .string(id),
        ]
    }

    static func refusal(of fault: OAuth1Server.Fault, _ call: Call) -> Refusal {
        if call.request.url.path.hasPrefix("/2/") { return unauthorized }
        return switch fault {
        case .malformed: coded(400, 215, "Bad Authentication data.")
        case .unknownConsumer, .badSignature, .usedNonce: coded(401, 32, "Could not authenticate you.")
        case .staleTimestamp: coded(401, 135, "Timestamp out of bounds.")
        case .badToken: coded(401, 89, "Invalid or expired token.")
        case .badCallback: coded(403, 415, "Callback URL not approved for this client application.")
        case .badVerifier: Refusal(.text("Invalid oauth_verifier parameter", status: 401))
        }
    }
}
