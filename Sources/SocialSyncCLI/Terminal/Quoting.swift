import SocialSyncSupport

extension String {
    var quotedForShell: String { needsNoQuotes ? self : "'\(replacing(scalars: ["'": #"'\''"#]))'" }

    /// Cron ends the command at a bare `%`, even in quotes, and some crons make one backslash of two. This reads the
    /// same to the shell whether or not cron has seen it first.
    var quotedForCron: String {
        needsNoQuotes ? self : "'\(replacing(scalars: ["'": #"'\''"#, "%": #"'\%'"#, "\\": #"\''"#]))'"
    }

    var quotedForSystemd: String {
        needsNoQuotes ? self : "\"\(backslashed.replacing(scalars: ["%": "%%", "$": "$$"]))\""
    }

    private var needsNoQuotes: Bool {
        !isEmpty && utf8.allSatisfy { $0.isLetter || $0.isDigit || "/._-:@+=".utf8.contains($0) }
    }
}
