import SocialSync
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

private func call(_ method: String, _ members: String) -> Exchange {
    .get("/services/rest/?method=flickr.\(method)", #"{\#(members), "stat": "ok"}"#)
}

private func photos(page: Int) -> Exchange {
    call(
        "people.getPhotos&page=\(page)",
        #""photos": {"page": \#(page), "pages": 2, "total": 2, "photo": [{"id": "\#(page)", "dateupload": "\#(9 - page)"}]}"#
    )
}

private func failure(_ code: Int, _ outcome: FaultCase.Outcome) -> FaultCase {
    FaultCase("photos", 200, #"{"stat": "fail", "code": \#(code), "message": "Trouble \#(code)"}"#, [:], outcome)
}

private let person = #""id": "99@N00", "username": {"_content": "wren"}"#

extension ScriptedProvider {
    static let flickr = ScriptedProvider(
        id: "flickr", account: oauth1Secrets, standing: [call("test.login", #""user": {\#(person)}"#)],
        accepts: { $0.isSigned(token: "good-token") },
        faults: [
            failure(1, .fails("Trouble 1")), failure(96, .fails("consumer_secret")), failure(98, .needsLogin),
            failure(99, .needsLogin), failure(100, .pauses("consumer_key")), failure(0, .isRetried()),
            failure(105, .isRetried()),
            failure(112, .fails("Trouble 112")),
            FaultCase("photos", 400, "oauth_problem=parameter_absent", [:], .fails("parameter_absent")),
            FaultCase("photos", 401, "oauth_problem=token_rejected", [:], .needsLogin),
        ])
}

@Suite struct FlickrTests {
    @Test func loginAsksOnlyToReadAndTakesAPastedCode() throws {
        let script = try ProviderRig(.flickr.with(account: #""secrets": {\#(oauth1App)}"#))
        let temporary = "oauth_callback_confirmed=true&oauth_token=temp&oauth_token_secret=temp-secret"
        let lasting = "oauth_token=good-token&oauth_token_secret=good-token-secret&user_nsid=99%40N00"
        let address = try script.logIn(
            [
                .get("/services/oauth/request_token", temporary).only { $0.isSigned(token: nil) },
                .get("/services/oauth/access_token", lasting).only { $0.isSigned(token: "temp", verifier: "123-456") },
            ], answer: { _ in "123-456" })
        #expect(address?[parameter: "perms"] == "read")
        let start = script.harness.clock.now
        try script.sync("photos", after: .zero, [photos(page: 1), photos(page: 2)])
        #expect(script.harness.clock.now - start >= .seconds(script.harness.requests.count - 1), "One a second.")
    }
}
