import SocialSync
import SocialSyncConfiguration
import SocialSyncSupport

/// Reads a config file, and keeps of it the share that `--shard` names.
struct ConfigLoader: Sendable {
    private let file: ConfigFile
    private let shard: Shard?
    private let isQuiet: Bool

    init(_ invocation: Invocation) throws(Failure) {
        let expected = "I/N, such as 0/4, with I from 0 to N-1 and N at most \(Shard.largestCount)"
        file = ConfigFile(invocation)
        shard = try invocation.parsed(.shard, as: expected, by: Shard.init(parsing:))
        isQuiet = invocation.has(.quiet)
    }

    /// With every account checked against its descriptor.
    func load() throws -> Config {
        narrowed(try Config.read(file.source(), auth: AuthSchemes.builtIn)).keepingFormerDefaults()
    }

    /// Only where the database and descriptors are, so that a broken account does not stand in the way of reading.
    func loadLocations() throws -> Config { narrowed(try Config.read(file.source(), auth: nil)) }

    private func narrowed(_ whole: Config) -> Config {
        var config = whole
        if !isQuiet { for warning in config.warnings { Console.note(warning.description) } }
        if let shard {
            config.narrow(to: shard)
        } else if !isQuiet, !Files.exists(config.database), config.hasShardFiles {
            Console.note("\(Product.name): warning: this config has been run in shards. Did you mean to give --shard?")
        }
        return config
    }
}
