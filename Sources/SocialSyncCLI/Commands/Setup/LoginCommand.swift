import SocialSync
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncJSON
import SocialSyncRecords
import SocialSyncStore
import SocialSyncSupport

extension Option {
    static let grant = Option("grant", "G", help: "use another of the descriptor's grants, such as device_code")
    static let paste = Option("paste", help: "read the PIN, the code or the redirected address from standard input")
    static let noBrowser = Option("no-browser", help: "print the address and open no browser")
    static let loginTimeout = Option("timeout", "DURATION", help: "how long to wait for the approval (default: 15m)")
}

extension Command {
    static let login = Command(
        name: "login", summary: "connect an account to its provider", usage: "ACCOUNT", argumentCount: 1...1,
        options: [.grant, .paste, .noBrowser, .loginTimeout],
        details: "The address to visit is printed on a line of its own. On a machine without a browser, open it "
            + "anywhere else and use --paste. A login that fails leaves the old one as it was.",
        examples: ["login vinyl", "login vinyl --paste", "login code --grant device_code"], run: runLogin)
}

private func runLogin(_ invocation: Invocation) throws -> Int32 {
    let config = try ConfigLoader(invocation).load()
    let engine = Engine(config: config, observer: EventLog(invocation).note)
    let account = try engine.config.account(named: invocation.arguments[0])
    var options = Login.Options(grant: try grant(in: invocation, of: account), pastes: invocation.has(.paste))
    options.timeout = try invocation.duration(.loginTimeout) ?? options.timeout
    // A database that cannot be used should show before the person goes to any trouble.
    _ = try Store(path: engine.config.database)
    let prompter = ConsolePrompter(opensBrowser: !invocation.has(.noBrowser))
    let person = try logIn(account, engine: engine, options: options, prompter: prompter)
    if invocation.has(.json) {
        let result: JSONValue = [
            "account": .string(account.name), "remote_id": JSONValue(person?.remoteID),
            "handle": JSONValue(person?["handle"]), "name": JSONValue(person?["name"]),
        ]
        try Console.print(result.text)
    } else {
        let who = person.map { " as \($0["handle"] ?? $0["name"] ?? $0.remoteID)" } ?? ""
        try Console.print("\(account.name): logged in\(who)".printable)
    }
    return 0
}

private func grant(in invocation: Invocation, of account: Account) throws(Failure) -> String? {
    guard let asked = invocation.value(.grant) else { return nil }
    let offered = account.scheme?.settings.grants ?? []
    guard let grant = offered.spelling(of: asked) else {
        let advice = offered.isEmpty ? "Leave out --grant." : offered.suggestion(for: asked)
        throw Failure("\(account.name): its auth has no grant '\(asked)'. \(advice)")
    }
    return grant
}

/// Logs in, checks whose credentials came of it, and only then stores them. Nil if the descriptor cannot tell whose.
func logIn(_ account: Account, engine: Engine, options: Login.Options, prompter: any Prompter) throws -> Record? {
    let environment = engine.authEnvironment(CredentialFile(path: engine.config.credentials))
    func failure(_ cause: any Error, then next: String, status: Int32) -> CommandError {
        CommandError("\(account.name): " + "\(cause)".followed(by: next), status: status)
    }
    let again = "Nothing has changed; run '\(Product.name) login \(account.name)' again."
    do {
        let login = try Login.perform(account: account, environment: environment, options: options, prompter: prompter)
        let person: Record?
        do {
            person = try engine.identify(account, auth: login.auth)
        } catch let error as Failure {
            // With no working login to lose, the approval is worth keeping. The next sync checks whose it is.
            guard isLoggedOut(account, in: environment) else { throw failure(error, then: again, status: 1) }
            try login.commit()
            try engine.noteLogin(of: account, as: nil)
            throw failure(error, then: "The login is kept, but the provider did not say whose it is.", status: 1)
        }
        if let person { login.auth.confirm(as: person.remoteID) }
        try login.commit()
        try engine.noteLogin(of: account, as: person)
        return person
    } catch let error as WrongPerson {
        throw failure(error, then: "Nothing has changed.", status: 3)
    } catch let error as AuthError {
        if case .needsLogin = error { throw failure(error, then: again, status: 3) }
        throw failure(error, then: again, status: 1)
    }
}

private func isLoggedOut(_ account: Account, in environment: AuthEnvironment) -> Bool {
    do {
        return try AccountAuth(account: account, environment: environment).isInDoubt
    } catch {
        if case .needsLogin = error { return true }
        return false
    }
}

private struct ConsolePrompter: Prompter {
    let opensBrowser: Bool

    var isInteractive: Bool { StandardStream.input.isTerminal }

    func show(_ address: WebAddress) {
        try? Console.print(address.description)
        // The address is on the screen, so a browser that will not start is no error.
        if opensBrowser, let opener = Self.opener { try? Subprocess.launch([opener, address.description]) }
    }

    func say(_ message: String) { Console.note(message) }

    func ask(_ question: String, hidden: Bool) -> String? { Console.ask("\(question): ", hidden: hidden) }

    private static var opener: String? {
        #if os(macOS)
            CurrentProcess.variable("SSH_CONNECTION") == nil ? "open" : nil
        #else
            ["DISPLAY", "WAYLAND_DISPLAY"].contains { CurrentProcess.variable($0)?.nonEmpty != nil } ? "xdg-open" : nil
        #endif
    }
}
