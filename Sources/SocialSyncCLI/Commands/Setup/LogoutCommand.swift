import SocialSync
import SocialSyncJSON
import SocialSyncStore
import SocialSyncSupport

extension Command {
    static let logout = Command(
        name: "logout", summary: "revoke and forget an account's tokens", usage: "ACCOUNT", argumentCount: 1...1,
        details:
            "The tokens are forgotten even if the provider cannot revoke them. The config and the synced data stay.",
        examples: ["logout vinyl"], run: runLogout)
}

private func runLogout(_ invocation: Invocation) throws -> Int32 {
    let config = try ConfigLoader(invocation).load()
    let engine = Engine(config: config, observer: EventLog(invocation).note)
    let account = try engine.config.account(named: invocation.arguments[0])
    let logout = try Logout.perform(
        account: account, environment: engine.authEnvironment(CredentialFile(path: engine.config.credentials)))
    if logout.hadTokens, !logout.canStillSync { try engine.noteLogout(of: account) }
    if let fault = logout.fault {
        Console.note("\(account.name): warning: the tokens were not revoked. \(fault) Withdraw access at the provider.")
    }
    if invocation.has(.json) {
        let result: JSONValue = [
            "account": .string(account.name), "had_tokens": .bool(logout.hadTokens),
            "revoked": .bool(logout.wasRevoked),
        ]
        try Console.print(result.text)
    } else if !invocation.has(.quiet) {
        var outcome = logout.hadTokens ? "logged out" : "no token is stored"
        if logout.wasRevoked { outcome = "logged out, and its tokens are revoked" }
        try Console.print("\(account.name): \(outcome)")
        if logout.canStillSync {
            Console.note("Its config is enough for the next sync. To stop that, take the account out.")
        }
    }
    return 0
}
