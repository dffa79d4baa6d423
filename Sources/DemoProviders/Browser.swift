import SocialSyncHTTP
import SocialSyncSupport

/// Does at a stand-in's authorize page what a person with a browser would.
package enum Browser {
    /// Returns what the person could paste: the PIN or code on the page, or the address they were sent on to.
    /// That address is opened too if it is on loopback, unless `openingCallback` is false.
    @discardableResult
    package static func visit(_ address: String, openingCallback: Bool = true) throws(Failure) -> String {
        guard let url = WebAddress(address), url.isLoopback else {
            throw Failure(
                "The sandbox's browser opens only loopback addresses. Set the account's origin to the sandbox.")
        }
        let response = try open(url)
        if let location = response.headers["Location"] {
            if openingCallback, let callback = WebAddress(location), callback.isLoopback { _ = try open(callback) }
            return location
        }
        let page = String(utf8: response.body)
        guard response.isSuccess, let start = page.firstRange(of: "<code>")?.upperBound else {
            throw Failure("The sandbox's authorize page gave no code (status \(response.status)): \(page.printable)")
        }
        return String(page[start...].prefix { $0 != "<" })
    }

    private static func open(_ url: WebAddress) throws(Failure) -> Response {
        do {
            let request = Request(url: url, headers: ["User-Agent": "SandboxBrowser/1.0", "Connection": "close"])
            return try CurlTransport().send(request, timeout: .seconds(30))
        } catch {
            throw Failure("The sandbox's browser cannot open \(url.origin): \(error)")
        }
    }
}
