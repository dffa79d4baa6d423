import SocialSyncHTTP
import Testing

@Suite struct HeaderValueTests {
    @Test(
        arguments: [
            (#"</a?x=1,2;3>; rel="next", </b>;REL=Last"#, [["/a?x=1,2;3", "next"], ["/b", "last"]]),
            (#"</a>; title="x, </b>; rel=\"next\""; rel="prev first""#, [["/a", "prev", "first"]]),
            ("</a> ; crossorigin ; rel = next ; rel=last", [["/a", "next"]]), ("</a>, </cut", [["/a"]]), ("junk", []),
        ] as [(String, [[String]])])
    func linksAreRead(header: String, expected: [[String]]) {
        #expect(Link.all(in: header).map { [$0.target] + $0.relations } == expected)
    }

    @Test(
        arguments: [
            (#"Bearer realm="a, b", ERROR=invalid_token"#, ["bearer error=invalid_token realm=a, b"]),
            (
                #"Newauth type=1, title="Login to \"apps\"", Basic realm="""#,
                [#"newauth title=Login to "apps" type=1"#, "basic realm="]
            ),
            ("Negotiate a/b+c==, Other abc, Basic", ["negotiate", "other", "basic"]),
            (#"OAuth realm="x" oauth_problem="token_expired"#, ["oauth oauth_problem=token_expired realm=x"]),
            (", a=b,", []),
        ] as [(String, [String])])
    func challengesAreRead(header: String, expected: [String]) {
        let found = Challenge.all(in: header).map {
            [$0.scheme] + $0.parameters.map { "\($0.key)=\($0.value)" }.sorted()
        }
        #expect(found.map { $0.joined(separator: " ") } == expected)
    }
}
