import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport

extension SecretSource {
    /// The secret without the line end that editors and programs add. Only a literal one may be empty.
    func value(named name: String, timeout: Duration) throws(AuthError) -> String {
        let text: String
        let whyEmpty: String
        do {
            switch self {
            case .literal(let literal): return literal.droppingLineEnd
            case .environment(let variable):
                text = CurrentProcess.variable(variable) ?? ""
                whyEmpty = "the variable \(variable) is unset or empty"
            case .file(let path):
                text = String(saved: try Files.read(path))
                whyEmpty = "\(path) is empty"
            case .command(let command):
                text = String(saved: try Subprocess.output(of: command, timeout: timeout))
                whyEmpty = "its command printed nothing"
            }
        } catch {
            throw .misconfigured("The secret '\(name)' cannot be read. \(error) Fix that, or its entry in \"secrets\".")
        }
        guard let value = text.droppingLineEnd.nonEmpty else {
            throw .misconfigured("The secret '\(name)' is missing: \(whyEmpty). Fix that, or its entry in \"secrets\".")
        }
        guard !value.utf8.contains(0) else {
            throw .misconfigured("The secret '\(name)' looks like UTF-16 with no byte order mark. Give it as UTF-8.")
        }
        return value
    }
}

extension String {
    init(saved bytes: [UInt8]) { self.init(utf8: SavedText.utf8(from: bytes)) }

    fileprivate var droppingLineEnd: String {
        var text = self
        while text.last?.isNewline == true { text.removeLast() }
        return text
    }
}
