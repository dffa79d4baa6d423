import SocialSyncEmbedded
import SocialSyncRecords
import SocialSyncSupport

/// One of our two sorts of SQLite file: how to tell it, create it and bring it up to date.
package struct FileFormat: Sendable {
    let role: FileRole
    let applicationID: Int
    /// Run before anything is written. A page size only takes on a new file.
    let settings: String
    /// `user_version` is how many have run.
    let migrations: @Sendable () -> [String]
    let version: Int
    /// What migrations leave to do that SQL alone cannot. It is part of their transaction.
    var finishMigrating: @Sendable (Database, _ tell: (Upgrade.Stage) -> Void) throws -> Void = { _, _ in }

    /// - Rows of a little over 2 KB would each take a whole 4 KB page. Larger pages than 8 KB slow down a list with
    ///   scattered ids, where each record changes another page of an index.
    /// - With WAL, `NORMAL` can lose the last commits to a power cut, but a page and its resume point go together, so
    ///   they are only fetched again.
    package static let output = FileFormat(
        role: .output, applicationID: 0x5353_4442,
        settings: """
            PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
            PRAGMA secure_delete = FAST; PRAGMA cache_size = \(-(Checkpointing.leastCacheBytes >> 10));
            """,
        migrations: { EmbeddedFile.migrations.map(\.text) }, version: EmbeddedFile.migrations.count,
        finishMigrating: { database, tell in
            for kind in Kind.allCases {
                try SearchIndex.catchUp(with: kind, in: database) { tell(.searchIndex(kind, fraction: $0)) }
            }
        })

    /// A rotated token cannot be fetched again, so each write reaches the disk. A replaced one is overwritten.
    static let credentials = FileFormat(
        role: .credentials, applicationID: 0x5353_4352,
        settings: "PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;",
        migrations: {
            [
                """
                CREATE TABLE credentials (
                  account TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (account, name)
                ) WITHOUT ROWID;
                """
            ]
        }, version: 1)

    /// A connection that may write, but has not yet. A missing file is created empty, private to its owner. A newer or
    /// foreign one is refused untouched.
    func connect(to path: String) throws -> Database {
        try Files.createFolder(Paths.folder(of: path))
        try Files.createPrivate(path)
        guard Self.canWrite(path) else {
            throw Failure("Cannot write \(path). It must be a file, and it and its folder must be writable.")
        }
        let database = try Database(path: path, access: .write, role: role)
        _ = try storedVersion(of: database)
        return database
    }

    /// SQLite keeps its log or journal beside the file, so the folder counts too.
    static func canWrite(_ path: String) -> Bool {
        let folder = Paths.folder(of: Files.resolvingLinks(path))
        return !Files.isFolder(path) && Files.isWritable(path) && Files.isWritable(folder)
    }

    /// Applies the settings, and runs the migrations that the file lacks. They share one transaction, so a reader or a
    /// kill finds the file either as it was or up to date. With the `syncLock`, the connection also checkpoints.
    func prepareForWriting(_ database: Database, syncLock: FileLock? = nil) throws {
        try database.execute(script: settings)
        if let syncLock { try database.startCheckpointing(holding: syncLock) }
        let stored = try storedVersion(of: database)
        guard stored < version else { return }
        func tell(_ stage: Upgrade.Stage) {
            if stored > 0 { Upgrade.tell(stage, of: database.path) }
        }
        tell(.tables)
        defer { tell(.ended) }
        try database.transaction {
            // It is read again, since another process may have got here first.
            for script in migrations().dropFirst(try storedVersion(of: database)) { try migrate(database, by: script) }
            try finishMigrating(database, tell)
            try database.execute(script: "PRAGMA application_id = \(applicationID); PRAGMA user_version = \(version)")
        }
    }

    private func migrate(_ database: Database, by script: String) throws {
        do {
            try database.execute(script: script)
        } catch {
            guard error.isAboutTheSQL else { throw error }
            // The script fits our own schema, so what is in its way was put there by the file's user.
            throw Failure(
                "Cannot upgrade \(database.path), and it was left as it was: \(error.message). If you added something "
                    + "of that name, rename it with a prefix such as my_, and try again.")
        }
    }

    /// How many migrations the file has had; 0 if it is empty. Throws if it is newer than we are, or is not ours.
    func storedVersion(of database: Database) throws -> Int {
        // One statement, so that a migration in another process cannot fall between the readings.
        let header = try database.statement(
            """
            SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) AS objects
            FROM pragma_application_id, pragma_user_version
            """
        ).firstRow { row in
            (owner: row["application_id"].int, version: row["user_version"].int ?? 0, objects: row["objects"].int)
        }
        guard let header, header != (0, 0, 0) else { return 0 }
        guard header.owner == applicationID, header.version > 0 else {
            throw Failure(
                "\(database.path) is not a socialsync \(role.noun), and was left alone. \(role.adviceForWrongFile)")
        }
        guard header.version <= version else {
            throw Failure("\(database.path) was written by a newer socialsync, and was left alone. Upgrade socialsync.")
        }
        return header.version
    }
}
