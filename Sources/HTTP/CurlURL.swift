import SocialSyncCCurl

/// A URL as libcurl reads it, so that what is checked is what it will connect to. Foundation's `URL` would encode a
/// provider's link a second time.
final class CurlURL {
    /// The values of libcurl's `CURLUPART_` constants.
    enum Part: Int32 {
        case whole = 0
        case scheme = 1
        case user = 2
        case port = 6
        case path = 7
        case query = 8
    }

    /// `CURLU_PATH_AS_IS`: keep the segments `.` and `..`.
    private static let pathAsIs: UInt32 = 1 << 4

    private let handle = curl_url()

    init?(_ text: String) {
        guard ccurl_url_set(handle, Part.whole.rawValue, text, Self.pathAsIs) == 0 else { return nil }
    }

    deinit { curl_url_cleanup(handle) }

    /// Becomes where the link leads from here. False if it is no URL.
    func follow(_ link: String) -> Bool { ccurl_url_set(handle, Part.whole.rawValue, link, 0) == 0 }

    subscript(part: Part) -> String? {
        guard let text = ccurl_url_get(handle, part.rawValue) else { return nil }
        defer { curl_free(text) }
        return String(cString: text)
    }
}
