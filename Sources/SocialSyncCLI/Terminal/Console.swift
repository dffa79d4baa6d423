import SocialSyncSupport

/// Standard output is for what was asked for. Standard error is for everything said about it.
enum Console {
    /// Writes the text as it is, so users' text must have been made `printable` or be in a data format. A closed pipe
    /// throws, which the program takes as a quiet end.
    static func write(_ text: String) throws(SystemError) { try StandardStream.output.write(text.bytes) }

    static func print(_ line: String = "") throws(SystemError) { try write(line + "\n") }

    /// Prints for a command whose exit status tells something of its own, which a closed pipe must not hide.
    static func report(_ lines: [String]) throws(SystemError) {
        do {
            try write(lines.map { $0 + "\n" }.joined())
        } catch {
            if !error.isClosedPipe { throw error }
        }
    }

    /// One line on standard error, with any control character made harmless.
    static func note(_ line: String = "") { try? StandardStream.error.write((line.printable + "\n").bytes) }

    /// Nil at the end of input.
    static func ask(_ prompt: String, hidden: Bool = false) -> String? {
        try? StandardStream.error.write(prompt.printable.bytes)
        let answer = StandardStream.readLine(hidden: hidden)
        if answer == nil || !StandardStream.input.isTerminal { note() }
        return answer?.trimmed
    }
}

extension StandardStream {
    /// It is a terminal that understands escape sequences.
    var isInteractive: Bool { isTerminal && CurrentProcess.variable("TERM") != "dumb" }

    var usesColor: Bool { isInteractive && CurrentProcess.variable("NO_COLOR")?.nonEmpty == nil }
}
