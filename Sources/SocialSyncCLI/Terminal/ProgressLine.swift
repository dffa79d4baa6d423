import SocialSyncSupport

/// One line of standard error that is written over as work goes on. Off a terminal it shows nothing.
struct ProgressLine {
    private let isShown: Bool

    init(isShown: Bool) { self.isShown = isShown && StandardStream.error.isInteractive }

    func show(_ text: String) {
        if isShown { try? StandardStream.error.write("\r\(text.printable)\u{1B}[K".bytes) }
    }

    func clear() { show("") }
}
