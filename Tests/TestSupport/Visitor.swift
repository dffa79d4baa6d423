import SocialSync
import SocialSyncStore

/// Plays the person at a login.
package struct Visitor: LoginPrompter {
    package let isInteractive: Bool
    package let shown = Shared<WebAddress?>(nil)
    /// What the person will type, an answer a question.
    package let typing = Shared<[String]>([])
    package let heard = Shared<[String]>([])
    package let hiddenQuestions = Shared<[String]>([])
    private let visit: @Sendable (WebAddress) throws -> String?

    /// `visit` is given the address that was shown, and returns what the person types when next asked.
    package init(
        isInteractive: Bool = false, visit: @escaping @Sendable (WebAddress) throws -> String? = { _ in "the-code" }
    ) {
        self.isInteractive = isInteractive
        self.visit = visit
    }

    /// Logs the engine's first account in, and stores its tokens.
    package func logIn(to engine: Engine, options: LoginOptions) throws {
        let environment = engine.authEnvironment(CredentialFile(path: engine.config.credentials))
        try Login.perform(
            account: engine.config.accounts[0], environment: environment, options: options, prompter: self
        )
        .commit()
    }

    package func show(_ address: WebAddress) {
        shown.value = address
        if let answer = try? visit(address) { typing.update { $0.append(answer) } }
    }

    package func say(_ message: String) { heard.update { $0.append(message) } }

    package func ask(_ question: String, hidden: Bool) -> String? {
        if hidden { hiddenQuestions.update { $0.append(question) } }
        return typing.update { $0.isEmpty ? nil : $0.removeFirst() }
    }
}
