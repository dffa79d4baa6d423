import Foundation
import SocialSyncHTTP
import Testing

@Suite struct WebAddressTests {
    /// The RFC's results, less their fragments. Only `http` and `https` addresses exist here.
    @Test(
        arguments: [
            ("g:h", nil), ("g", "a/b/c/g"), ("./g", "a/b/c/g"), ("g/", "a/b/c/g/"), ("/g", "a/g"), ("//g", "g/"),
            ("?y", "a/b/c/d;p?y"), ("g?y", "a/b/c/g?y"), ("#s", "a/b/c/d;p?q"), ("g#s", "a/b/c/g"),
            ("g?y#s", "a/b/c/g?y"),
            (";x", "a/b/c/;x"), ("g;x", "a/b/c/g;x"), ("g;x?y#s", "a/b/c/g;x?y"), ("", "a/b/c/d;p?q"), (".", "a/b/c/"),
            ("./", "a/b/c/"), ("..", "a/b/"), ("../", "a/b/"), ("../g", "a/b/g"), ("../..", "a/"), ("../../", "a/"),
            ("../../g", "a/g"), ("../../../g", "a/g"), ("../../../../g", "a/g"), ("/./g", "a/g"), ("/../g", "a/g"),
            ("g.", "a/b/c/g."), (".g", "a/b/c/.g"), ("g..", "a/b/c/g.."), ("..g", "a/b/c/..g"), ("./../g", "a/b/g"),
            ("./g/.", "a/b/c/g/"), ("g/./h", "a/b/c/g/h"), ("g/../h", "a/b/c/h"), ("g;x=1/./y", "a/b/c/g;x=1/y"),
            ("g;x=1/../y", "a/b/c/y"), ("g?y/./x", "a/b/c/g?y/./x"), ("g?y/../x", "a/b/c/g?y/../x"),
            ("g#s/./x", "a/b/c/g"), ("g#s/../x", "a/b/c/g"), ("http:g", nil),
        ] as [(String, String?)])
    func linksResolveAsInRFC3986(link: String, expected: String?) {
        #expect(WebAddress("http://a/b/c/d;p?q")?.resolving(link)?.description == expected.map { "http://" + $0 })
    }

    @Test(arguments: [
        ("/x?f[x]=1&d=1%2C2&p=a+b%2b", "/x?f[x]=1&d=1%2C2&p=a+b%2b"), ("/é x?q=a|b&d=%2C", "/%C3%A9%20x?q=a%7Cb&d=%2C"),
        ("?at=10:30", "/?at=10:30"), ("/a\r\nb", "/a%0D%0Ab"), ("https://a/x/../y", "/y"), ("\\\\b/", "/%5C%5Cb/"),
    ])
    func linksAreNeverEncodedTwice(link: String, expected: String) {
        #expect(WebAddress("https://a")?.resolving(link)?.description == "https://a" + expected)
    }

    @Test(
        arguments: [
            ("HTTPS://Example.ORG:443/A", "https://example.org"), ("http://a:443", "http://a:443"),
            ("http://a:/", "http://a"),
            ("http://[::1]:8080?x", "http://[::1]:8080"), ("http://a#@b", "http://a"), ("http://user:pw@a/", nil),
            ("http://a\\@b/", nil), ("http://a:65536", nil), ("http://a:+80", nil), ("http://", nil),
            ("http://[]", nil),
            ("http://a%2Eb", nil), ("file:///x", nil), ("a/b", nil), ("http:/a", nil), ("http:///a", nil),
            ("http://127.1", "http://127.1"), ("http://[2001:0DB8::1]", "http://[2001:0db8::1]"), ("http://@a", nil),
        ] as [(String, String?)])
    func originsHaveOneSpelling(text: String, origin: String?) { #expect(WebAddress(text)?.origin == origin) }

    @Test(arguments: [
        ("localhost", true), ("127.0.0.1", true), ("127.10.0.200", true), ("[::1]", true), ("127.0.0.1.example", false),
        ("localhost.example", false), ("127.0.0.256", false), ("0127.0.0.1", false), ("128.0.0.1", false),
    ])
    func onlyThisMachineIsLoopback(host: String, expected: Bool) {
        #expect(WebAddress("http://\(host)")?.isLoopback == expected)
    }

    @Test func aURLKeepsTheEscapesOfItsAddress() throws {
        let url = try #require(WebAddress("https://[::1]/a?f[x]=1%2C2")?.url)
        #expect(url.absoluteString == "https://[::1]/a?f%5Bx%5D=1%2C2")
        #expect(WebAddress(url: url)?[parameter: "f[x]"] == "1,2")
        #expect(WebAddress(url: URL(filePath: "/a")) == nil)
    }

    @Test func settingAParameterLeavesTheOthersBytesAlone() throws {
        var address = try #require(WebAddress("https://a/?f[x]=1%2c2&page=1&q=a+b&p%61ge=2"))
        address[parameter: "page"] = "3&4"
        #expect(address.query == "f[x]=1%2c2&q=a+b&page=3%264")
        #expect(address[parameter: "q"] == "a b")
    }
}
