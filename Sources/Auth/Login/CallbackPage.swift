import SocialSyncHTTP
import SocialSyncSupport

/// What the browser is shown. No page repeats anything from the request.
enum CallbackPage {
    static let finished = page(200, "Finished", "You can close this page. The terminal shows who is logged in.")
    static let refused = page(200, "Refused", "Access was not granted, and nothing has changed. The terminal says why.")
    static let stray = page(404, "Not this login", "This address is no answer to the login that is waiting.")

    /// Sends the fragment, which a browser keeps to itself, back as a query.
    static let fragmentRelay = page(
        200, "One moment", "If this page stays, log in with --paste and paste its address.",
        script:
            "if (location.hash.includes('state=')) location.replace(location.pathname + '?' + location.hash.slice(1))")

    private static func page(_ status: Int, _ title: String, _ text: String, script: String? = nil) -> Response {
        let html = """
            <!doctype html><html lang="en"><meta charset="utf-8"><title>\(Product.name): \(title)</title>
            <body style="font-family: system-ui; margin: 4em auto; max-width: 32em"><h1>\(title)</h1><p>\(text)</p>
            \(script.map { "<script>\($0)</script>" } ?? "")</body></html>
            """
        let headers: Headers = [
            "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store", "Referrer-Policy": "no-referrer",
        ]
        return Response(status: status, headers: headers, body: html.bytes)
    }
}
