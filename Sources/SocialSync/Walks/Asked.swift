import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport

/// Digests of the settings that decide what a stream's requests ask for.
struct Asked: Equatable {
    /// `name=value` pairs of digests, sorted.
    private(set) var text = ""

    init(text: String = "") { self.text = text }

    init(_ stream: Stream, of account: Account) {
        var settings = ["network": account.network]
        if !stream.isIdentity { settings["use"] = "\(account.descriptor.id)/\(stream.definition.name)" }
        func addVars(_ names: Set<String>, of stream: Stream, prefix: String = "") {
            for name in names where name.hasPrefix("vars.") { settings[prefix + name] = stream.names[name] ?? "" }
        }
        addVars(stream.definition.requestNames, of: stream)
        if !stream.isIdentity { addVars(account.descriptor.commonNames, of: stream) }
        if stream.definition.needsIdentity, let identity = account.identity {
            addVars(identity.definition.requestNames, of: identity, prefix: "me.")
        }
        func digest(_ text: String) -> String {
            String(UInt32(truncatingIfNeeded: Fingerprint([text]).value), radix: 36)
        }
        text = settings.map { "\(digest($0))=\(digest($1))" }.sorted().joined(separator: " ")
    }

    /// Only settings that both use count, so a descriptor that starts or stops using a var keeps its coverage.
    func differs(from earlier: Asked) -> Bool {
        guard text != earlier.text else { return false }
        let before = earlier.text.split(separator: " ").map { $0.cut(at: "=") }
        return text.split(separator: " ").map { $0.cut(at: "=") }.contains { now in
            before.contains { $0.before == now.before && $0.after != now.after }
        }
    }
}
