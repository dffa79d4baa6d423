import SocialSyncEmbedded
import SocialSyncSupport

/// One of our two sorts of SQLite file: how to tell it, create it and bring it up to date.
package struct FileFormat: Sendable {
    let noun: String
    let applicationID: Int
    /// Run before anything is written. A page size only takes on a new file.
    let settings: String
    /// `user_version` is how many have run.
    let migrations: @Sendable () -> [String]
    let version: Int

    /// Rows of a little over 2 KB would each take a whole 4 KB page. With WAL, `NORMAL` can lose the last commits to a
    /// power cut, but a page and its resume point go together, so they are only fetched again. Unless the cache is
    /// sized after the page, a new file's is four times as large.
    package static let output = FileFormat(
        noun: "database", applicationID: 0x5353_4442,
        settings: """
            PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;
            PRAGMA secure_delete = FAST; PRAGMA cache_size = -2000;
            """,
        migrations: { EmbeddedFile.migrations.map(\.text) }, version: EmbeddedFile.migrations.count)

    /// A rotated token cannot be fetched again, so each write reaches the disk. A replaced one is overwritten.
    static let credentials = FileFormat(
        noun: "credentials file", applicationID: 0x5353_4352,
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

    /// Creates the file if need be, private to its owner. A newer or foreign file is refused untouched.
    package func open(_ path: String) throws -> Database {
        try Files.createFolder(Paths.folder(of: path))
        try Files.createPrivate(path)
        guard !Files.isFolder(path), Files.isWritable(path),
            Files.isWritable(Paths.folder(of: Files.resolvingLinks(path)))
        else { throw Failure("Cannot write \(path). It must be a file, and it and its folder must be writable.") }
        let database = try Database(path: path, isReadOnly: false)
        let found = try checkedVersion(of: database)
        try database.execute(script: settings)
        for number in found..<version {
            try database.transaction {
                // Another process may have got here first.
                guard try checkedVersion(of: database) == number else { return }
                try database.execute(script: migrations()[number])
                try database.execute(
                    script: "PRAGMA application_id = \(applicationID); PRAGMA user_version = \(number + 1)")
            }
        }
        return database
    }

    /// Nil if nothing has been stored there yet. A file from an older release is brought up to date first.
    package func openForReading(_ path: String) throws -> Database? {
        guard Files.exists(path) else { return nil }
        let database = try Database(path: path, isReadOnly: true)
        let found = try checkedVersion(of: database)
        if found == 0 { return nil }
        if found < version { _ = try open(path) }
        return database
    }

    private func checkedVersion(of database: Database) throws -> Int {
        // One statement, so that a migration in another process cannot fall between the readings.
        let header = try database.statement(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
                + "FROM pragma_application_id, pragma_user_version"
        ).firstRow { $0.values.map { $0.int ?? 0 } }
        guard let header, header != [0, 0, 0] else { return 0 }
        guard header[0] == applicationID, header[1] > 0 else {
            throw Failure(
                "\(database.path) is not a socialsync \(noun), and was left alone. Set \"database\" to another file.")
        }
        guard header[1] <= version else {
            throw Failure("\(database.path) was written by a newer socialsync, and was left alone. Upgrade socialsync.")
        }
        return header[1]
    }
}
