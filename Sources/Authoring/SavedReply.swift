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
            guard let code = takeLine().split(separator: " ").dropFirst().first.flatMap({ Int($0) }) else {
                throw Failure("\(path) starts like an HTTP reply, but has no status. Save it again with 'curl -i'.")
            }
            status = code
            headers = Headers()
            while let (name, value) = takeLine().nonEmpty?.cut(at: ":") {
                headers[name] = [headers[name], value?.trimmed].compactMap(\.self).joined(separator: ", ")
            }
        }
        self.init(status: status, headers: headers, body: Array(rest))
    }
}
