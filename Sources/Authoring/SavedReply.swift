import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport

extension Response {
    /// A body alone counts as a 200. Of several heads, as after a redirect, the last counts.
    package init(savedAt path: String) throws(Failure) {
        var rest: ArraySlice<UInt8>
        do {
            rest = SavedText.utf8(from: try Files.read(Paths.absolute(path)))[...]
        } catch {
            throw Failure(error.description)
        }
        func takeLine() -> String {
            let line = rest.prefix { $0 != "\n" }
            rest = rest.dropFirst(line.count + 1)
            return String(utf8: line).trimmed
        }
        var status = 200
        var headers = Headers()
        while rest.starts(with: "HTTP/".utf8) {
            var lines: [String] = []
            while let line = takeLine().nonEmpty { lines.append(line) }
            let head = MessageHead(lines: lines)
            guard let code = head.status else {
                throw Failure("\(path) starts like an HTTP reply, but has no status. Save it again with 'curl -i'.")
            }
            status = code
            headers = head.headers
        }
        self = try Response(status: status, headers: headers, body: Array(rest)).inUTF8()
    }
}
