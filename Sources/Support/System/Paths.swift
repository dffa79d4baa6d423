package enum Paths {
    /// Expands a leading `~`, and starts a relative path at `folder`.
    package static func absolute(_ path: String, from folder: String = Files.resolvingLinks(".")) -> String {
        if path == "~" || path.hasPrefix("~/") { return CurrentProcess.home + path.dropFirst() }
        let whole = path.hasPrefix("/") ? path : "\(folder)/\(path)"
        return "/" + whole.split(separator: "/").filter { $0 != "." }.joined(separator: "/")
    }

    package static func folder(of path: String) -> String {
        path.lastIndex(of: "/").map { path[..<$0].nonEmpty ?? "/" } ?? "."
    }

    package static func name(of path: String) -> String { path.split(separator: "/").last.map(String.init) ?? path }

    package static func droppingExtension(_ path: String) -> String {
        let name = name(of: path)
        guard let dot = name.lastIndex(of: "."), dot != name.startIndex else { return path }
        return String(path.dropLast(name[dot...].count))
    }
}
