import SocialSyncHTTP
import SocialSyncSupport

/// What a provider's redirect should bring back to one login.
struct Expectation: Sendable {
    private static let refusalNames = ["error", "denied", "oauth_problem"]

    /// The parameter that is wanted, such as `code`.
    let value: String
    /// What a person calls it.
    let noun: String
    /// The parameters that may carry `proof`.
    let proofs: [String]
    /// Ties the answer to this login: the `state` or the request token.
    let proof: String
    var isOptional = false
    /// Browsers keep a fragment to themselves.
    var isInFragment = false

    func isProven(by answer: Form) -> Bool { proofs.contains { answer[$0] == proof } }

    /// Why the answer is no approval; nil if it is one.
    func refusal(in answer: Form) -> String? {
        if answer["denied"] != nil || answer["error"] == "access_denied" {
            return "Access was refused at the provider."
        }
        if let code = answer["error"] ?? answer["oauth_problem"] {
            let parts = ["The provider refused the login", code, answer["error_description"]]
            return parts.compactMap(\.self).joined(separator: ": ")
        }
        guard !isOptional, answer[value]?.nonEmpty == nil else { return nil }
        return "The answer holds no \(noun). Approve first, then copy the address that the browser ends on."
    }

    /// Reads a bare PIN or code, or an address of any scheme with the answer in its query or fragment.
    func answer(pasted line: String) throws(AuthError) -> Form {
        var text = line.trimmed
        if text.count > 1, ["\"\"", "''", "<>"].contains("\(text.prefix(1))\(text.suffix(1))") {
            text = String(text.dropFirst().dropLast())
        }
        let (beforeFragment, fragment) = text.cut(at: "#")
        let answer = Form(parsing: "\(beforeFragment.cut(at: "?").after ?? beforeFragment)&\(fragment ?? "")")
        guard
            text.contains("://") || ([value] + proofs + Self.refusalNames).contains(where: { text.contains("\($0)=") })
        else { return [(value, beforeFragment.percentDecoded)] }
        guard isProven(by: answer) || proofs.allSatisfy({ answer[$0] == nil }) else {
            throw .needsLogin("That address belongs to another login: its '\(proofs[0])' differs.")
        }
        return answer
    }
}
