/// An error that is already worded for the user: its subject, the cause, and the next step where there is one.
package struct Failure: Error, CustomStringConvertible, Equatable {
    package let description: String

    package init(_ description: String) { self.description = description }
}
