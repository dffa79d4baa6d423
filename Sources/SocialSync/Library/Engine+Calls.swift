import SocialSyncAuth
import SocialSyncConfiguration
import SocialSyncSupport

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// What a program outside this package calls. Each of these words its errors as an `EngineError`.
extension Engine {
    /// Reads and checks the config and the descriptors that it uses. It throws an ``EngineError``.
    public convenience init(configPath: String, schemes: AuthSchemes = .builtIn) throws {
        let config = try EngineError.catching(as: .invalidConfig) { try Config.load(path: configPath, auth: schemes) }
        self.init(config: config.keepingFormerDefaults())
    }

    /// The same, for a file URL.
    public convenience init(configURL: URL, schemes: AuthSchemes = .builtIn) throws {
        guard configURL.isFileURL else { throw EngineError(.invalidConfig, "The config must be a local file.") }
        try self.init(configPath: configURL.path(percentEncoded: false), schemes: schemes)
    }

    /// Syncs what is due, and blocks until that is done. It throws an ``EngineError``.
    public func sync(_ options: SyncOptions = SyncOptions()) throws -> SyncReport {
        try sync(options, control: RunControl(engine: self, workers: environment.workers))
    }

    /// Syncs what is due. If the task is cancelled, the sync ends after the pages in hand and still gives its report.
    public func run(_ options: SyncOptions = SyncOptions()) async throws(EngineError) -> SyncReport {
        try await start(options).report()
    }

    /// Starts a sync and returns at once, for a caller that wants to show its progress.
    public func start(_ options: SyncOptions = SyncOptions()) -> SyncRun { SyncRun(self, options: options) }

    /// The health of each stream, as `socialsync status` tells it. It sends nothing, and works beside a sync.
    ///
    /// Each of `only` is `ACCOUNT` or `ACCOUNT/STREAM`.
    public func status(only: [String] = []) throws(EngineError) -> [StreamStatus] {
        try checkNames(only)
        return try EngineError.catching(as: .storage) {
            try Snapshot(config: config, only: only, now: environment.clock.now).streams
        }
    }

    /// Connects an account to its provider, as `socialsync login` does, and blocks until the person has approved.
    ///
    /// It returns whose account it is, or nil if the descriptor cannot tell. A login that fails leaves the old one.
    @discardableResult
    public func logIn(
        to account: String, options: LoginOptions = LoginOptions(), prompter: any LoginPrompter
    ) throws(EngineError) -> Identity? {
        let account = try EngineError.catching(as: .unknownName) { try config.account(named: account) }
        return try EngineError.catching(as: .storage) {
            try performLogin(of: account, options: options, prompter: prompter)
        }
    }

    func sync(_ options: SyncOptions, control: RunControl) throws(EngineError) -> SyncReport {
        try checkNames(options.only)
        return try EngineError.catching(as: .storage) { try performSync(options, control: control) }
    }

    private func checkNames(_ selectors: [String]) throws(EngineError) {
        _ = try EngineError.catching(as: .unknownName) { try Selection(selectors, in: config) }
    }
}
