import SocialSyncHTTP

/// A mechanism that sends an access token as it is, and renews it.
protocol TokenMechanism: Mechanism {
    var context: SchemeContext { get }
    var keeper: TokenKeeper { get }
    var placement: Placement { get }
    var renewal: Renewal { get }
}

extension TokenMechanism {
    var vault: Vault { keeper.vault }

    func requireCredentials() throws(AuthError) { try keeper.requireCredentials(renewal) }

    func authorize(_ request: Request) throws -> Request {
        placement.applied(to: request, in: context.scope(try keeper.current(renewal).variables))
    }

    func recover(from refusal: Response, to rejected: Request) throws -> Recovery {
        try keeper.recover(rejected, by: renewal) {
            placement.isApplied(to: rejected, in: context.scope($0.variables))
        }
    }
}
