#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

package enum Paths {
    /// Expands a leading `~`, and starts a relative path at `folder`. A `..` stays, since it may follow a link.
    package static func absolute(_ path: String, from folder: String = Files.resolvingLinks(".")) -> String {
        if path == "~" || path.hasPrefix("~/") { return CurrentProcess.home + path.dropFirst() }
        let whole = path.hasPrefix("/") ? path : "\(folder)/\(path)"
        return "/" + whole.split(separator: "/").filter { $0 != "." }.joined(separator: "/")
    }

    package static func folder(of path: String) -> String { url(path).deletingLastPathComponent().path }

    package static func name(of path: String) -> String { url(path).lastPathComponent }

    /// Users' credentials and shards are named by this rule. `URL` has another for names such as `social.` and `..db`.
    package static func droppingExtension(_ path: String) -> String {
        let name = name(of: path)
        guard let dot = name.lastIndex(of: "."), dot != name.startIndex else { return path }
        return String(path.dropLast(name[dot...].count))
    }

    private static func url(_ path: String) -> URL { URL(filePath: path, directoryHint: .notDirectory) }
}
