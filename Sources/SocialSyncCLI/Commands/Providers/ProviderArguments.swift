import SocialSync
import SocialSyncDescriptors
import SocialSyncSupport

extension Option {
    static let reply = Option("reply", "FILE", help: "a saved reply: its JSON, or all that 'curl -i' prints")
    static let variable = Option("var", "NAME=VALUE", help: "set one of the provider's vars; give one for each")
}

/// One `--var NAME=VALUE`, checked against a descriptor.
struct VariableSetting {
    let variable: Variable
    let value: String

    init(_ typed: String, for descriptor: Descriptor) throws(Failure) {
        let (name, value) = typed.cut(at: "=")
        guard let value else { throw Failure("--var takes NAME=VALUE, not '\(typed)'.") }
        let declared = descriptor.vars.map(\.name)
        guard let variable = descriptor.vars.first(where: { $0.name == declared.spelling(of: name) }) else {
            throw Failure("\(descriptor.id) has no var '\(name)'. \(declared.suggestion(for: name))")
        }
        self.variable = variable
        self.value = value
    }
}

extension Catalog {
    func requiredListing(_ id: String) throws(Failure) -> Listing {
        guard let listing = listings.first(where: { $0.id == ids.spelling(of: id) }) else {
            throw Failure("There is no provider '\(id)'. \(ids.suggestion(for: id))")
        }
        return listing
    }

    func requiredDescriptor(_ id: String) throws -> Descriptor {
        try Descriptor.read(requiredListing(id).source(), auth: AuthSchemes.builtIn)
    }
}
