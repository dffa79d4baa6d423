import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncHTTP
import SocialSyncSupport

/// New credentials, held in memory until `commit`. Check whose they are first, through `auth`.
package struct Login: Sendable {
    package let auth: AccountAuth
    private let account: String
    private let staged: StagedCredentials

    /// Runs the scheme's login. For one that has none, such as a fixed token, it only lifts an earlier refusal.
    package static func perform(
        account: Account, environment: AuthEnvironment, options: LoginOptions = LoginOptions(),
        prompter: any LoginPrompter
    ) throws(AuthError) -> Login {
        let staged = StagedCredentials(over: environment.credentials)
        var environment = environment
        environment.credentials = staged
        let context = try SchemeContext(account: account, environment: environment)
        let grant = options.grant ?? account.grant
        let dialogue = LoginDialogue(context: context, options: options, grant: grant, prompter: prompter)
        let auth = try context.redactor.guarding {
            let mechanism = try context.mechanism()
            try mechanism.logIn(dialogue)
            try mechanism.vault.recordLogin(stamp: environment.randomness.lettersAndDigits(16))
            return try AccountAuth(mechanism: mechanism, context: context)
        }
        return Login(auth: auth, account: account.name, staged: staged)
    }

    package func commit() throws(AuthError) { try Vault.translatingErrors { try staged.commit(for: account) } }
}

/// A login in progress, as a mechanism sees it.
struct LoginDialogue: Sendable {
    let context: SchemeContext
    let options: LoginOptions
    let grant: String?
    let prompter: any LoginPrompter

    /// From the config, or else typed. What is typed is used once and not kept.
    func secret(_ name: String) throws(AuthError) -> String {
        if let given = try context.lookUp(name)?.nonEmpty { return given }
        let isHidden = AuthNeeds.Secret(name: name, isRequired: true).isHidden
        guard let typed = prompter.ask(name, hidden: isHidden)?.nonEmpty else { return try context.secret(name) }
        context.redactor.learn(typed, named: name)
        return typed
    }
}
