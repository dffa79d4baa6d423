import SocialSyncDemoProviders
import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct AuthorToolTests {
    private static let descriptor = """
        {"format": 1, "id": "notes", "base_url": "https://{vars.server}/v1", "vars": {"server": {"as": "host"}},
         "errors": [{"when": {"$.error": "busy"}, "then": "wait"}],
         "shapes": {"me": {"kind": "person", "id": "$.id"},
                    "note": {"kind": "post", "id": "$.id", "text": "$.body", "lang": "$.lnag", "created_at": "$.time"}},
         "streams": {"me": {"type": "identity", "path": "/me", "shape": "me"},
                     "notes": {"type": "timeline", "path": "/{me.id}/notes", "paging": {"type": "link"},
                               "shape": {"when": {"$.ad": null}, "shape": "note"},
                               "since": {"param": "since_id", "from": "$.id"}}}}
        """

    private let folder: ScratchFolder

    init() throws { folder = try ScratchFolder() }

    private func run(_ line: String) throws -> Binary.Outcome {
        try Binary.run(["providers"] + line.split(separator: " ").map(String.init), in: folder)
    }

    private func json(_ line: String) throws -> JSONNode {
        let outcome = try run(line + " --json")
        #expect(outcome.status == 0, "\(outcome.errors)")
        return try JSONNode(parsing: outcome.output.bytes)
    }

    @Test func aBuiltInDescriptorIsShownAsItIsWrittenAndPassesCheck() throws {
        let shown = try run("show Discogs").output
        #expect(try shown.bytes == Files.read(projectRoot + "/providers/discogs.json"))
        try folder.write(shown, to: "copy.json")
        #expect(try run("check copy.json").output == "copy.json: ok\n")
    }

    @Test func checkReportsEveryProblemOfEveryFileAtOnce() throws {
        try folder.write(Self.descriptor, to: "good.json")
        try folder.write(
            """
            {"format": 1, "id": "bad", "base_url": "https://{vars.host}", "paging": {},
             "shapes": {"a": {"kind": "post", "id": "$.[", "txet": "$.t"}},
             "streams": {"x": {"type": "timeline", "path": "/", "shape": "b", "parent": "y"},
                         "y": {"type": "timeline", "path": "/", "shape": "a", "parent": "x"},
                         "z": {"type": "timeline", "path": "/", "shape": "a", "parent": "nobody"}}}
            """, to: "bad.json")
        let outcome = try run("check bad.json good.json gone.json")
        #expect(outcome.status == 2 && outcome.output == "good.json: ok\n")
        for line in [
            "bad.json:1:40: base_url: {vars.host} is not known here. Declare it in 'vars'.",
            "bad.json:1:63: paging: misplaced key: it belongs in a stream", "bad.json:2:41: shapes.a.id: ",
            "bad.json:2:48: shapes.a.txet: unknown key in a shape of kind post. Did you mean 'text'?",
            "bad.json:3:62: streams.x.shape: unknown shape 'b'", "streams.y.parent: these streams are each other's",
            "streams.z.parent: unknown stream 'nobody'", "gone.json:1:1: ",
        ] {
            #expect(outcome.errors.contains(line), "\(outcome.errors)")
        }
        let problems = try JSONNode(parsing: run("check bad.json --json").output.bytes).elements
        #expect(problems.first?["column"]?.int == 40 && problems.first?["key"]?.string == "base_url")
    }

    @Test func aSavedReplyShowsRowsRejectsMissesAndTheNextRequests() throws {
        try folder.write(Self.descriptor, to: "notes.json")
        try folder.write(
            "HTTP/1.1 302 Found\r\nLink: </old>; rel=next\r\n\r\nHTTP/2 200\r\nlink: </v1/more?p=2>; rel=next\r\n\r\n"
                + #"[{"id": 9, "body": "Hi\u001b[2J", "time": 1700000000}, {"body": "No id"}, {"id": 7, "ad": true}]"#,
            to: "reply")
        let outcome = try run("test notes.json Notes --reply reply --var server=https://n.example/")
        #expect(
            outcome.output == """
                Request: GET https://n.example/v1/ME_ID/notes

                id  text
                9   Hi [2J

                1 row, 1 rejected, 1 skipped.
                Rejected: record 2: shape 'note' found no id
                Never matched: shapes.note.created_at
                Never matched: shapes.note.lang
                Next page: GET https://n.example/v1/more?p=2
                Next sync: GET https://n.example/v1/ME_ID/notes?since_id=9

                """)
        #expect(Files.names(in: folder.path) == ["notes.json", "reply"])
    }

    @Test(arguments: [
        (#"{"error": "busy"}"#, "A sync would wait."), (#"{"notes": []}"#, "'records' ($) is not a list"),
        ("<html>", "HTML or XML"), ("[{}, {}]", "every record was rejected"), ("HTTP/1.1 404 No\n\n", "HTTP 404"),
    ])
    func aReplyThatASyncCouldNotUseIsAnError(reply: String, says: String) throws {
        try folder.write(Self.descriptor, to: "notes.json")
        try folder.write(reply, to: "reply")
        let outcome = try run("test notes.json notes --reply reply")
        #expect(outcome.status == 1 && outcome.errors.contains(says), "\(outcome.errors)")
    }

    @Test(arguments: ["> providers/gitea.json", "| cat > providers/gitea.json", "> providers/copy.json"])
    func aDescriptorCanBeCopiedStraightIntoTheOwnFolder(redirection: String) throws {
        let name = try #require(redirection.split(separator: " ").last.map(String.init))
        try folder.write("", to: name)
        #expect(try folder.shell(#""$0" providers show gitea "# + redirection, Binary.path) == "")
        #expect(try folder.read(name).bytes == Files.read(projectRoot + "/providers/gitea.json"))
    }

    @Test func anEmptyDescriptorThatHidesNoOtherIsAnError() throws {
        try folder.write("", to: "providers/mine.json")
        let outcome = try run("show mine")
        #expect(outcome.status == 2)
        #expect(outcome.errors.contains("providers/mine.json is empty"))
    }

    @Test func anAccountFetchesOnePageByTheFileGivenAndStoresNothing() throws {
        let twitter = Controlled(TwitterStandIn(clock: SystemClock()))
        let server = try twitter.serve()
        defer { server.stop() }
        try folder.write(
            """
            {"accounts": {"x": {"provider": "twitter", "auth": "bearer", "origin": "\(server.origin)", "streams": [],
              "vars": {"handle": "miraquill"}, "secrets": {"token": "\(TwitterStandIn.bearerToken)"}}}}
            """, to: "config.json")
        try folder.write(
            run("show twitter").output.replacing(#""max_results": 100"#, with: #""max_results": 5"#), to: "x.json")
        let result = try json("test x.json list_members --account x")
        #expect(result["rows"]?.elements.count == 5)
        #expect(result["next_page"]?.string?.contains("pagination_token=") == true)
        #expect(twitter.log.map { Paths.name(of: $0.request.url.path) } == ["miraquill", "owned_lists", "members"])
        #expect(!Files.exists(folder.path + "/social.db"))
        #expect(try !run("test x.json posts --account x --verbose").errors.contains("twBearer"))
    }

    @Test(
        arguments: [
            (
                #"{"data": [{"id": "2", "text": "Hi", "created_at": "2026-05-01T09:30:00.000Z"}], "meta": {"next_token": "t"},"#
                    + #" "includes": {"users": [{"id": "4", "name": "A much longer object than the one post is", "x": 1}]}}"#,
                #""kind":"post","id":"2","created_at":"2026-05-01T09:30:00Z","text":"Hi""#, "/posts?pagination_token=t"
            ),
            (
                "HTTP/2 200\nLink: <https://m.example/api/home?max_id=1>; rel=\"next\"\n\n"
                    + #"[{"id": "1", "content": "<p>A &amp; B</p>", "account": {"id": "5", "acct": "a", "note": "x"}}]"#,
                #""id":"1","author":{"kind":"person","id":"5","handle":"a","bio":"x"},"text":"A & B""#,
                "/api/home?max_id=1"
            ),
            (
                #"{"kind": "Listing", "data": {"after": "t3_b", "children": [{"kind": "t3", "data": {"id": "b","#
                    + #" "title": "T", "selftext": "S", "created_utc": 1767346200.0}}]}}"#,
                #""id":"b","created_at":"2026-01-02T09:30:00Z","title":"T","text":"S""#, "/posts?after=t3_b"
            ),
            (
                #"{"cursor": "c", "feed": [{"post": {"uri": "at://a/1", "author": {"did": "did:a", "handle": "a"},"#
                    + #" "record": {"text": "Hi", "createdAt": "2026-01-02T09:30:00Z"}}}]}"#,
                #""id":"at://a/1","created_at":"2026-01-02T09:30:00Z","author":{"kind":"person","id":"did:a""#,
                "?cursor=c"
            ),
            (
                #"{"pagination": {"page": 1, "pages": 2}, "releases": [{"id": 9, "date_added": "2026-01-22T04:32:49-08:00","#
                    + #" "basic information": {"title": "Low Tide"}}]}"#,
                #""added_at":"2026-01-22T12:32:49Z","attributes":null,"record":{"kind":"item","id":"9","title":"Low Tide""#,
                "/items?page=2"
            ),
            (
                #"{"items": [{"track": {"id": "t", "name": "N", "album": {"id": "a", "name": "A"}}}],"#
                    + #" "next": "https://s.example/v1/tracks?offset=1"}"#,
                #""id":"t","title":"N","type":"tracks""#, "https://s.example/v1/tracks?offset=1"
            ),
            (
                #"{"users": [{"id": 1, "id_str": "1", "screen_name": "a"}], "next_cursor_str": "0"}"#, #""handle":"a""#,
                nil
            ),
            (
                #"{"photos": {"pages": 2, "photo": [{"id": "8", "description": {"_content": "Dusk"}}]}}"#,
                #""kind":"item","id":"8","description":"Dusk""#, "/items?page=2"
            ),
            (
                #"[{"starred_at": "2026-01-02T09:30:00Z", "repo": {"id": 6, "name": "r"}}]"#, #""id":"6","title":"r""#,
                nil
            ),
            (#"{"id": 3, "login": "a", "stints": [{"id": 4}]}"#, #""kind":"person","id":"3""#, nil),
        ] as [(String, String, String?)])
    func aDraftPassesCheckAndMapsItsSample(sample: String, row: String, next: String?) throws {
        try folder.write(sample, to: "sample")
        let stream = try #require(json("new Mine --reply sample")["stream"]?.string)
        #expect(try folder.read("providers/mine.json").contains("Guessed: "))
        #expect(try run("check providers/mine.json").status == 0)
        let result = try json("test mine \(stream) --reply sample")
        let rows = JSONValue(try #require(result["rows"])).text
        #expect(rows.contains(row), "\(rows)")
        let address = result["next_page"]?.string
        #expect(next.map { address?.hasSuffix($0) == true } ?? (address == nil), "\(address ?? "none")")
    }

    @Test func aDraftNeedsNoSampleKeepsNoCredentialAndReplacesNothing() throws {
        #expect(try run("new mine --url https://a.example/v1/notes?limit=5&api_key=hush").status == 0)
        let draft = try folder.read("providers/mine.json")
        #expect(draft.contains(#""limit": "5""#) && !draft.contains("hush"))
        #expect(try run("check providers/mine.json").status == 0)
        try folder.write("[]", to: "empty")
        for (line, says) in [
            ("new mine", "exists already"), ("new discogs", "built in"), ("new ../up", "cannot be"),
            ("new other --reply empty", "no list of objects"), ("new other --reply gone", "gone"),
        ] {
            let outcome = try run(line)
            #expect(outcome.status == 2 && outcome.errors.contains(says), "\(outcome.errors)")
        }
        #expect(
            try Files.names(in: folder.path + "/providers") == ["mine.json"]
                && folder.read("providers/mine.json") == draft)
    }
}
