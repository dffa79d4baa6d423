import Foundation
import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// The fixture holds a rotated token, a revision, a reject, a removal, a first miss and an open gap.
@Suite struct FirstFormatTests {
    private let worker: Harness

    init() throws {
        worker = try Harness(config: "", handler: Self.respond)
        try Fixture.firstFormat.copy(to: worker.folder)
    }

    @Test func everyRowSurvivesTheMigrations() throws {
        // A run with no request to spend opens the files, and so migrates them.
        try worker.sync { $0.maxRequests = 0 }
        let blocks = try String(contentsOfFile: Fixture.firstFormat.path + "/rows.txt", encoding: .utf8)
        for block in blocks.split(separator: "\n\n") {
            let lines = block.split(separator: "\n").map(String.init)
            #expect(try worker.rows(lines[0]).sorted() == Array(lines.dropFirst()), "\(lines[0])")
        }
    }

    @Test func syncGoesOn() throws {
        #expect(try worker.sync(after: .days(4)).exitStatus == 0)
        #expect(worker.requests.compactMap { $0.form["refresh_token"] } == ["refresh-3"])
        #expect(
            worker.targets.filter { $0.contains("notes") } == [
                "/v1/users/7/notes?since_id=9", "/v1/users/7/notes?cursor=older&since_id=2",
            ])
        #expect(try worker.rows("SELECT remote_id FROM posts ORDER BY 1") == ["1", "2", "8", "9"])
        #expect(try worker.rows("SELECT key FROM entries WHERE removed_at IS NOT NULL ORDER BY key") == ["a", "b"])
        #expect(try worker.rows("SELECT count(*) FROM revisions UNION ALL SELECT count(*) FROM rejects") == ["1", "1"])
    }

    @Sendable private static func respond(to request: Request) -> Response {
        let body =
            switch (request.url.path, request.url[parameter: "cursor"]) {
            case ("/token", _): #"{"access_token": "access-4", "refresh_token": "refresh-4", "expires_in": 60}"#
            case ("/v1/me", _): #"{"id": 7, "login": "wren", "bio": "Books", "followers": 4}"#
            case ("/v1/shelf", _):
                #"[{"id": "book-c", "copy": "c", "title": "Volume c", "year": 1999, "added": "2025-05-01"}]"#
            case ("/v1/followers", _): #"[{"id": 18446744073709551615, "login": "ivo"}, {"login": "no id"}]"#
            case (_, nil): #"{"data": []}"#
            default: #"{"data": [{"id": 8, "body": "Frost", "at": "2026-01-08T00:00:00Z", "user": {"id": 7}}]}"#
            }
        return Response(json: body, headers: ["Left": "99", "Reset": "900"])
    }
}
