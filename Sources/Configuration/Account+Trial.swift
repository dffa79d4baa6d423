import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncSupport

/// For trying one stream outside a sync.
extension Account {
    /// An account that is in no config. A var that has no value is spelled out, as in `USERNAME`.
    package static func imaginary(of descriptor: Descriptor, vars: [String: String], catalog: Catalog)
        throws(InvalidFile)
        -> Account
    {
        let scheme = descriptor.auth.first { $0.requiredVars.contains { vars[$0] != nil } } ?? descriptor.auth.first
        let values = descriptor.vars.compactMap { variable -> (String, JSONValue)? in
            let isNeeded =
                variable.defaultValue == nil || scheme?.requiredVars.contains(variable.name) == true
            let stand = variable.form == .host ? "example.org" : variable.name.uppercased()
            return (vars[variable.name] ?? (isNeeded ? stand : nil)).map { (variable.name, .string($0)) }
        }
        let settings: JSONValue = [
            "provider": .string(descriptor.id), "auth": JSONValue(scheme?.name), "vars": .object(values), "streams": [],
            "allow_http": true,
        ]
        let source = Source(file: "--var", bytes: settings.text.bytes)
        let account = try AccountReader(name: descriptor.id, field: source.root(), catalog: catalog)?.account()
        guard let account, source.problems.isEmpty else { throw InvalidFile(problems: source.problems) }
        return account
    }

    /// The stream with this account's vars and then `vars`, whether or not the account lists it, and with no bound.
    package func stream(_ definition: StreamDefinition, vars: [String: String] = [:]) -> Stream {
        var variables = streams.first { $0.definition === definition }?.variables ?? variables
        for (name, value) in vars { variables["vars.\(name)"] = value }
        return Stream(
            name: definition.name, definition: definition, variables: variables, every: definition.every,
            fullEvery: nil,
            backfill: nil)
    }
}
