import SocialSyncSupport

/// What to do about one sort of reply.
package struct ErrorRule: Sendable {
    package enum Action: String, CaseIterable, Sendable {
        case refresh, login, wait, retry, empty, fail, pause
        /// The cursor has expired: start that walk again from the top.
        case restart
        /// Leave this list as it is until it is next due.
        case skip
        /// The provider serves no more of this list, though there may be more.
        case end
    }

    package let when: Condition
    package let action: Action
    /// How long to wait or pause.
    package let duration: Duration?
    /// Who waits or pauses.
    package let scope: RateLimit.Sharing?
    /// The cause and the next step, for the user.
    package let message: String?

    static func all(in list: Field?, values: ValueReader) -> [ErrorRule] {
        (list?.list() ?? []).compactMap { field in
            guard let section = field.section(.errorRule) else { return nil }
            let when = values.condition(section.required("when"))
            guard let action: Action = section.required("then")?.choice(), let when else { return nil }
            if action != .wait, action != .pause {
                section.forbid(["for", "scope"], because: "it goes with \"then\": \"wait\" or \"pause\"")
            }
            return ErrorRule(
                when: when, action: action, duration: section["for"]?.duration(), scope: section["scope"]?.choice(),
                message: section["message"]?.text())
        }
    }
}

extension [ErrorRule] {
    /// The first rule that the reply in `scope` matches.
    package func match(in scope: Scope) -> ErrorRule? { first { $0.when.holds(in: scope) } }
}
