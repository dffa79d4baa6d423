import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

/// The two promises: what users query stays, and what they stored opens whole.
///
/// A folder of Tests/Fixtures is never changed. For a new format, copy the last one's config and descriptor into a new
/// folder and run these tests with SOCIALSYNC_WRITE_FIXTURE set to its name.
@Suite struct ReleaseTests {
    private static let fixtures = projectRoot + "/Tests/Fixtures"
    private static let record =
        "id network remote_id created_at attributes raw first_seen_at updated_at seen_in_full url"

    /// Add to this; never take from it.
    private static let publicColumns: KeyValuePairs = [
        "people": "\(record) handle name bio avatar_url location follower_count following_count",
        "posts":
            "\(record) author_id title text lang visibility reply_to_remote_id repost_of_id quote_of_id like_count "
            + "repost_count reply_count",
        "items": "\(record) type title creator description image_url",
        "media": "post_id item_id type url alt",
        "tags": "post_id item_id tag",
        "entries":
            "id account stream role parent key post_id person_id item_id added_at at attributes first_seen_at removed_at",
        "counts": "kind record_id name day value",
        "revisions": "kind record_id field old_value replaced_at",
        "accounts": "name provider network person_id handle app",
        "streams": "account stream state last_success_at next_due_at last_error failures",
        "runs": "id started_at finished_at requests added removed failed_streams",
        "rate_limits": "provider host scope owner endpoint name remaining reset_at",
        "rejects": "account stream reason first_seen_at raw",
        "posts_fts": "rowid title text",
        "people_fts": "rowid handle name bio",
        "items_fts": "rowid title creator description",
        "timeline": "account network stream role post_id at author text url title repost_of_id removed_at",
        "collection":
            "account network stream item_id type title creator url added_at removed_at role parent first_seen_at",
        "follows": "account network role person_id handle name first_seen_at removed_at stream parent arrived_at",
    ]

    @Test func everyPublicColumnIsThere() throws {
        let worker = try Harness(streams: timeline(), handler: Feed([]).respond)
        try worker.sync()
        for (table, names) in Self.publicColumns {
            let present = try worker.rows("SELECT name FROM pragma_table_info('\(table)')") + ["rowid"]
            #expect(names.split(separator: " ").filter { !present.contains(String($0)) } == [], "in \(table)")
        }
    }

    @Test(arguments: Files.names(in: fixtures)) func storedFilesOpenWholeAndSyncGoesOn(fixture: String) throws {
        let folder = "\(Self.fixtures)/\(fixture)"
        if CurrentProcess.variable("SOCIALSYNC_WRITE_FIXTURE") == fixture { try write(folder) }
        let worker = try worker(copying: ["social.db", "social.credentials"], from: folder, day: 3)
        // A run with no request to spend opens the files, and so migrates them.
        try worker.sync { $0.maxRequests = 0 }
        for block in String(utf8: try Files.read(folder + "/rows.txt")).split(separator: "\n\n") {
            let lines = block.split(separator: "\n").map(String.init)
            #expect(try worker.rows(lines[0]).sorted() == Array(lines.dropFirst()), "\(lines[0])")
        }

        #expect(try worker.sync(after: .days(4)).exitStatus == 0)
        #expect(worker.requests.compactMap { $0.form["refresh_token"] } == ["refresh-3"])
        #expect(
            worker.targets.filter { $0.contains("notes") } == [
                "/v1/users/7/notes?since_id=9", "/v1/users/7/notes?cursor=older&since_id=2",
            ])
        #expect(try worker.rows("SELECT remote_id FROM posts ORDER BY 1") == ["1", "2", "8", "9"])
        #expect(try worker.removed == ["a", "b"])
        #expect(try worker.rows("SELECT count(*) FROM revisions UNION ALL SELECT count(*) FROM rejects") == ["1", "1"])
    }

    private func worker(copying stored: [String], from folder: String, day: Int) throws -> Harness {
        let worker = try Harness(config: "", handler: provider(day: day))
        try Files.createFolder(worker.folder.path + "/providers")
        for name in ["config.json", "providers/notes.json"] + stored {
            try Files.write(Files.read("\(folder)/\(name)"), to: "\(worker.folder.path)/\(name)")
        }
        return worker
    }

    /// Three days of syncs leave a rotated token, a revision, a reject, a removal, a first miss and an open gap.
    private func write(_ folder: String) throws {
        let worker = try worker(copying: [], from: folder, day: 0)
        for day in 0...2 {
            worker.transport.answer(with: provider(day: day))
            try worker.sync(after: .days(1))
        }
        let blocks = try Self.publicColumns.map { table, names in
            let sql = "SELECT \(names.replacing(" ", with: ", ")) FROM \(table)"
            return ([sql] + (try worker.rows(sql)).sorted()).joined(separator: "\n")
        }
        try Files.write((blocks.joined(separator: "\n\n") + "\n").bytes, to: folder + "/rows.txt")
        try worker.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for name in ["social.db", "social.credentials"] {
            try Files.write(Files.read("\(worker.folder.path)/\(name)"), to: "\(folder)/\(name)")
        }
    }

    private func provider(day: Int) -> FakeTransport.Handler {
        { request in
            @Sendable func note(_ id: Int) -> String {
                #"{"id": \#(id), "body": "<p>Frost on day \#(id), 東京</p>", "at": "2026-01-0\#(id)T00:00:00Z", "#
                    + #""user": {"id": 7}, "tags": ["birds"], "pictures": [{"url": "https://img.example/\#(id)", "alt": "A wren"}]}"#
            }
            let books = ["a", "b", "c"].dropFirst(min(day, 2)).map {
                #"{"id": "book-\#($0)", "copy": "\#($0)", "title": "Volume \#($0)", "year": 1999, "added": "2025-05-01"}"#
            }
            let body: String? =
                switch (request.url.path, request.url[parameter: "cursor"], day) {
                case ("/token", _, _):
                    #"{"access_token": "access-\#(day + 1)", "refresh_token": "refresh-\#(day + 1)", "expires_in": 60}"#
                case ("/v1/me", _, _):
                    #"{"id": 7, "login": "wren", "bio": "\#(day == 0 ? "Birds" : "Books")", "followers": \#(day + 1)}"#
                case ("/v1/shelf", _, _): "[\(books.joined(separator: ","))]"
                case ("/v1/followers", _, _): #"[{"id": 18446744073709551615, "login": "ivo"}, {"login": "no id"}]"#
                case (_, nil, 0): #"{"data": [\#(note(2)), \#(note(1))]}"#
                case (_, nil, 2): #"{"data": [\#(note(9))], "next": "older"}"#
                case (_, nil, _): #"{"data": []}"#
                default: day == 2 ? nil : #"{"data": [\#(note(8))]}"#
                }
            return Response(json: body ?? "", status: body == nil ? 503 : 200, headers: ["Left": "99", "Reset": "900"])
        }
    }
}
