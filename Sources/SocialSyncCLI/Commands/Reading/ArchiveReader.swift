import SocialSyncConfiguration
import SocialSyncStore
import SocialSyncSupport

/// A config's database, open read-only. It needs no secret and no lock, so it works during a sync.
struct ArchiveReader {
    /// Its accounts are left unread.
    let config: Config
    let store: Store

    init(_ loader: ConfigLoader) throws {
        config = try loader.loadLocations()
        guard let store = try Store.reading(path: config.database) else {
            throw Failure("There is no database at \(config.database) yet. Run '\(Product.name) sync' to make it.")
        }
        self.store = store
    }
}
