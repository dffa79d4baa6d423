import SocialSyncSupport

/// An edit reads the config, changes it and replaces the file, so of two at once, one would be lost.
enum ConfigLock {
    private static let patience = Duration.seconds(30)

    /// Runs `edit` while no other command edits the config at `path`. It must not wait for a person.
    static func holding(_ path: String, edit: () throws -> Void) throws {
        try Files.createFolder(Paths.folder(of: path))
        // The config cannot carry the lock itself, since each edit puts another file in its place.
        guard let lock = try FileLock(path: Files.resolvingLinks(path) + ".lock", patience: patience) else {
            let cause = "Another command has been editing \(path) for \(patience.brief)."
            throw CommandError("\(cause) Nothing was changed; try again once it has ended.", status: 1)
        }
        try withExtendedLifetime(lock, edit)
    }
}
