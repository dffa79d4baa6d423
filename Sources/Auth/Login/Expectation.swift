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
    /// Nothing but `proof` ties the value to this login, so a pasted address must hold it.
    var requiresProof = false
    /// Who the answer must be from, if it says so in `iss` (RFC 9207).
    var issuer: String?

    func isProven(by answer: Form) -> Bool { proofs.contains { answer[$0] == proof } }

    /// Why the answer is no approval; nil if it is one.
    func refusal(in answer: Form) -> String? {
        if let issuer, let sender = answer["iss"], sender != issuer {
            return "The answer comes from \(sender), not from \(issuer). Check the descriptor's 'issuer'."
        }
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
        if isProven(by: answer) { return answer }
        guard proofs.allSatisfy({ answer[$0] == nil }) else {
            throw .needsLogin("That address belongs to another login: its '\(proofs[0])' differs.")
        }
        if requiresProof, answer[value] != nil {
            throw .needsLogin(
                "That address has no '\(proofs[0])', so it may belong to another login. Paste the whole address, or "
                    + "the \(noun) alone if the provider sends no '\(proofs[0])'.")
        }
        return answer
    }
}
