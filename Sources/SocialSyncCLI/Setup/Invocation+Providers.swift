import SocialSync
import SocialSyncDescriptors
import SocialSyncSupport

extension Invocation {
    /// Each `--var`, checked against the descriptor.
    func vars(of descriptor: Descriptor) throws(Failure) -> [(variable: Variable, value: String)] {
        try values(.variable).map { pair throws(Failure) in
            let ((name, value), declared) = (pair.cut(at: "="), descriptor.vars.map(\.name))
            guard let value else { throw Failure("--var takes NAME=VALUE, not '\(pair)'.") }
            guard let variable = descriptor.vars.first(where: { $0.name == declared.spelling(of: name) }) else {
                throw Failure("\(descriptor.id) has no var '\(name)'. \(declared.suggestion(for: name))")
            }
            return (variable, value)
        }
    }

    /// A command for the user to run next, on the same config.
    func commandLine(_ words: String...) -> String {
        ([Product.name] + words + (has(.config) ? ["--config", configPath] : [])).map(\.quotedForShell).joined(
            separator: " ")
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
