import SocialSyncHTTP
import Testing

@testable import SocialSyncAuth

struct SigningTests {
    private func request(_ method: String, _ url: String, form: String? = nil) throws -> Request {
        let headers: Headers = form == nil ? [:] : ["Content-Type": Form.contentType]
        return Request(method: method, url: try #require(WebAddress(url)), headers: headers, body: form?.bytes ?? [])
    }

    @Test(arguments: [
        (
            "POST", "https://photos.example.net/initiate",
            "oauth_timestamp=137131200&oauth_nonce=wIjqoS&oauth_callback=http://printer.example.com/ready", "",
            "74KNZJeDHnMBp0EMJ9ZHt/XKycU="
        ),
        (
            "POST", "https://photos.example.net/token",
            "oauth_token=hh5s93j4hdidpola&oauth_timestamp=137131201&oauth_nonce=walatlh&oauth_verifier=hfdp7dh39dks9884",
            "hdhd0244k9j7ao03", "gKgrFCywp7rO0OXSjdot/IHF7IU="
        ),
        (
            "GET", "http://photos.example.net/photos?file=vacation.jpg&size=original",
            "oauth_token=nnch734d00sl2jdk&oauth_timestamp=137131202&oauth_nonce=chapoH", "pfkkdhi9sl3r4s00",
            "MdpQcU8iPSUjWoN/UDMsK2sui9I="
        ),
    ])
    func signaturesMatchRFC5849Section1_2(method: String, url: String, own: String, secret: String, expected: String)
        throws
    {
        let signer = OAuth1Signer(
            method: .hmacSHA1, consumerKey: "dpf43f3p2l4k3l03", consumerSecret: "kd94hf93k423kf44")
        let own = Form(parsing: "oauth_consumer_key=dpf43f3p2l4k3l03&oauth_signature_method=HMAC-SHA1&" + own)
        #expect(
            signer.signature(of: try request(method, url), protocolParameters: own, tokenSecret: secret) == expected)
    }

    /// The signature is the one of erratum 2550; the RFC printed that of a GET.
    @Test func formBodiesAndRepeatedNamesMatchRFC5849Section3_1() throws {
        let request = try request(
            "POST", "http://example.com/request?b5=%3D%253D&a3=a&c%40=&a2=r%20b", form: "c2&a3=2+q")
        let own = Form(
            parsing: "oauth_consumer_key=9djdj82h48djs9d2&oauth_token=kkk9d7dh3k39sjv7&oauth_signature_method=HMAC-SHA1"
                + "&oauth_timestamp=137131201&oauth_nonce=7d8f3e4a")
        let signer = OAuth1Signer(method: .hmacSHA1, consumerKey: "9djdj82h48djs9d2", consumerSecret: "j49sk3j29djd")
        #expect(
            signer.signature(of: request, protocolParameters: own, tokenSecret: "dh893hdasih9")
                == "r6/TJjbCOr97/+UU0NsvSne7s5g=")
    }

    @Test(arguments: [
        ("HTTP://EXAMPLE.COM:80/r%20v/X?id=123", "http://example.com/r%20v/X"),
        ("https://www.example.net:8080/?q=1", "https://www.example.net:8080/"),
    ])
    func baseAddressesMatchRFC5849Section3_4_1_2(url: String, expected: String) throws {
        let parts = OAuth1Signer.baseString(of: try request("GET", url), protocolParameters: []).split(separator: "&")
        #expect(parts[1].percentDecoded == expected)
    }

    @Test(arguments: [("", "ja893SD9%26"), ("xyz4992k83j47x0b", "ja893SD9%26xyz4992k83j47x0b")])
    func plaintextHeadersMatchRFC5849Section2(secret: String, expected: String) throws {
        let signer = OAuth1Signer(
            method: .plaintext, realm: "Example", consumerKey: "jd83jd92dhsh93js", consumerSecret: "ja893SD9")
        let signed = signer.signed(
            try request("POST", "https://server.example.com/request_token"),
            tokens: Tokens(access: nil, secret: secret),
            nonce: "n", timestamp: 1)
        let header = try #require(signed.headers["Authorization"])
        #expect(header.hasPrefix(#"OAuth realm="Example", "#))
        #expect(header.hasSuffix(#"oauth_signature="\#(expected)""#))
    }

    /// The second address is a next-page link that repeats an earlier signature.
    @Test(arguments: OAuth1Signer.Transmission.allCases, ["", "&oauth_nonce=old&oauth_signature=old"])
    func aTwitterRequestMatchesItsVector(transmission: OAuth1Signer.Transmission, echoed: String) throws {
        let signer = OAuth1Signer(
            method: .hmacSHA1, transmission: transmission, consumerKey: "demo-key", consumerSecret: "demo-secret")
        let url = "https://api.x.com/2/users/4100000001/tweets?max_results=100&tweet.fields=created_at%2Cauthor_id"
        let signed = signer.signed(
            try request("GET", url + echoed), tokens: Tokens(access: "4100000001-demo", secret: "demo-token-secret"),
            nonce: "n0nce", timestamp: 1_700_000_000)
        #expect(OAuth1Signer.parameter("oauth_signature", of: signed) == "sdV2I005dO8T0jAk0SBuK4OpYMk=")
        #expect((signed.headers["Authorization"] == nil) == (transmission == .query))
    }
}
