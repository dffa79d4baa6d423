import Foundation
import SocialSync

/// A context as a plug-in's own tests would make one. Its ticket server answers with the key that it was given.
func ticketContext(secrets: [String: String], status: Int = 200) -> AuthContext {
    AuthContext(
        settings: ["ticket_url": "https://example.org/ticket"], secrets: secrets, stored: ["ticket": "old"],
        send: { request in
            let fields = request.headers.map { "\($0.name)=\($0.value)" }
            return Response(status: status, data: Data(fields.joined().utf8))
        })
}
