import SocialSync
import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport

extension Invocation {
    var configPath: String { value(.config).map { Paths.absolute($0) } ?? Config.defaultPath }

    /// With every account checked against its descriptor.
    func loadConfig() throws -> Config { try narrowed(Config.read(configSource(), auth: AuthSchemes.builtIn)) }

    /// Only where the database and descriptors are, so that a broken account does not stand in the way of reading.
    func loadLocations() throws -> Config { try narrowed(Config.read(configSource(), auth: nil)) }

    /// The user's descriptors and the built-in ones. It needs no config file.
    func loadCatalog() throws -> Catalog { Catalog(folders: try providerFolders(), auth: AuthSchemes.builtIn) }

    func providerFolders() throws -> [String] {
        let source = Files.exists(configPath) ? try configSource() : Source(file: configPath, bytes: "{}".bytes)
        return try Config.read(source, auth: nil).providerFolders
    }

    /// Tells of warnings, and with `--verbose` of each request.
    func makeEngine(_ config: Config) -> Engine { Engine(config: config, observer: log) }

    @Sendable func log(_ event: SyncEvent) { logLine(for: event).map(Console.note) }

    func logLine(for event: SyncEvent) -> String? {
        switch event {
        case .request(let stream, let line) where has(.verbose): "\(stream): \(line)"
        case .warning(let stream, let line) where !has(.quiet): "\(stream): warning: \(line)"
        default: nil
        }
    }

    private func narrowed(_ whole: Config) throws(Failure) -> Config {
        var config = whole
        let expected = "I/N, such as 0/4, with I from 0 to N-1 and N at most \(Shard.largestCount)"
        if let shard = try parsed(.shard, as: expected, by: Shard.init(parsing:)) {
            config.narrow(to: shard)
        } else if !has(.quiet), !Files.exists(config.database), config.hasShardFiles {
            Console.note("\(Product.name): warning: this config has been run in shards. Did you mean to give --shard?")
        }
        return config
    }

    func configSource() throws(Failure) -> Source {
        guard Files.exists(configPath) else {
            throw Failure(
                "There is no config at \(configPath). Run '\(Product.name) add PROVIDER' to make one, or give --config."
            )
        }
        do {
            return Source(file: configPath, bytes: try Files.read(configPath))
        } catch {
            throw Failure(error.description)
        }
    }
}
