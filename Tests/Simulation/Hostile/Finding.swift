/// A promise that the engine has broken.
package struct Finding: Error, CustomStringConvertible {
    /// The same words in every history that fails this way.
    package let check: String
    package let detail: String

    init(_ check: String, _ detail: String = "") {
        self.check = check
        self.detail = detail
    }

    package var description: String { detail.isEmpty ? check : "\(check): \(detail)" }
}

func require(_ holds: Bool, else check: String, _ detail: @autoclosure () -> String = "") throws(Finding) {
    if !holds { throw Finding(check, detail()) }
}
