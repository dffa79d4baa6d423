import SocialSyncDescriptors
import Testing

@Suite struct TemplateTests {
    @Test(
        arguments: [
            ("https://a/{vars.x}?q={vars.x}", "b/c?&", "https://a/b%2Fc%3F%26?q=b%2Fc%3F%26"),
            ("https://a/{vars.x}", "..", nil),
            ("https://{vars.x}/p", "b.example:81", "https://b.example:81/p"), ("https://{vars.x}.a/p", "b/", nil),
            ("https://a{vars.x}", "/p", "https://a/p"), ("https://a{vars.x}", ".b", nil),
            ("https://a/{vars.x}", "", nil),
            ("https://a:{vars.x}/p", "81", "https://a:81/p"), ("https://a:{vars.x}/p", "81@b", nil),
        ] as [(String, String, String?)])
    func valueStaysInItsPartOfAURL(template: String, value: String, expected: String?) throws {
        #expect(
            try Template(parsing: template).render(in: Scope(variables: ["vars.x": value]), for: .request) == expected)
    }
}

@Suite struct HTMLTextTests {
    @Test(arguments: [
        ("<p>a<br>b</p> <P>c</P>", "a\nb\n\nc"), ("<ul><li>a<li>b</ul>", "a\nb"), ("1 < 2 <3", "1 < 2 <3"),
        ("<a title='x > y'>a</a>b", "ab"), ("a<!-- <p> --><script>if (a<b) {}</SCRIPT>b", "ab"), ("a<b cut", "a"),
        ("&amp;lt; &eacute;&#x1F600;&#xD800; &what; &", "&lt; é😀\u{FFFD} &what; &"),
    ])
    func markupGoesAndWordsStay(html: String, text: String) { #expect(htmlToText(html) == text) }

    @Test(arguments: [
        (#"See <a rel="x" HREF="https://e.org/?a&amp;b">a <b>thing</b></a>."#, "See a thing (https://e.org/?a&b)."),
        ("<a href='https://e.org/long'><span>https://</span>e.org/long</a>", "https://e.org/long"),
        ("<a href='http://localhost/a'>http://localhost/a</a>", "http://localhost/a"),
        ("<a href=https://e.org/long>e.org/lo…</a>", "https://e.org/long"),
        ("<a href='https://e.org/@bo'>@<span>bo</span></a> #<a href='https://e.org/t'>tea</a>", "@bo #tea"),
        ("<a href='https://e.org'>#1 reason</a>", "#1 reason (https://e.org)"),
        ("<a href='/about'>us</a> <a title='href=https://e.org'>them</a>", "us them"),
        ("a<a href='https://e.org'><img src='x'></a>", "a (https://e.org)"),
        ("a    <a href='https://e.org'><p>été</p></a>b", "a\n\nété (https://e.org)\n\nb"),
        ("<a href='https://e.org'>one <a href='https://f.org'>two", "one (https://e.org) two (https://f.org)"),
    ])
    func linksKeepTheirAddresses(html: String, text: String) { #expect(htmlToText(html, keepsLinks: true) == text) }
}
