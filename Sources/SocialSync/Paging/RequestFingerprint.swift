import SocialSyncConfiguration
import SocialSyncSupport

/// Digests of the settings that decide what a stream's requests ask for. When one changes, the stream is asking for
/// another list, and what was covered of the old one no longer counts.
struct RequestFingerprint: Equatable, RawRepresentable, Codable {
    /// `name=value` pairs of digests, sorted.
    let rawValue: String

    init(rawValue: String = "") { self.rawValue = rawValue }

    init(_ stream: Stream, of account: Account) {
        var settings = ["network": account.network]
        if !stream.isIdentity { settings["use"] = "\(account.descriptor.id)/\(stream.definition.name)" }
        func addVars(_ names: Set<String>, of stream: Stream, prefix: String = "") {
            for name in names where name.hasPrefix("vars.") { settings[prefix + name] = stream.variables[name] ?? "" }
        }
        addVars(stream.definition.requestNames, of: stream)
        if !stream.isIdentity { addVars(account.descriptor.commonNames, of: stream) }
        if stream.definition.needsIdentity, let identity = account.identity {
            addVars(identity.definition.requestNames, of: identity, prefix: "me.")
        }
        func digest(_ text: String) -> String {
            String(UInt32(truncatingIfNeeded: Fingerprint([text]).value), radix: 36)
        }
        rawValue = settings.map { "\(digest($0))=\(digest($1))" }.sorted().joined(separator: " ")
    }

    /// Only settings that both use count, so a descriptor that starts or stops using a var keeps its coverage.
    func differs(from earlier: String) -> Bool {
        guard rawValue != earlier else { return false }
        let before = earlier.split(separator: " ").map { $0.cut(at: "=") }
        return rawValue.split(separator: " ").map { $0.cut(at: "=") }.contains { now in
            before.contains { $0.before == now.before && $0.after != now.after }
        }
    }
}
