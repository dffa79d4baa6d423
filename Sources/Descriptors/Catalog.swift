import SocialSyncEmbedded
import SocialSyncJSON
import SocialSyncSupport

/// The descriptors that a config can use. Each is read only when asked for, so a broken one stops nothing else.
package final class Catalog {
    package struct Listing {
        package let id: String
        /// Nil for a built-in descriptor.
        package let path: String?
        fileprivate let bytes: () throws(SystemError) -> [UInt8]

        package func source() throws(InvalidFile) -> Source {
            let file = path ?? "built-in \(id).json"
            do {
                return Source(file: file, bytes: try bytes())
            } catch {
                throw InvalidFile(problems: [Problem(file: file, line: 1, column: 1, key: "", message: "\(error)")])
            }
        }
    }

    /// Sorted by id. A file in an earlier folder replaces one in a later folder, and either replaces a built-in one.
    package let listings: [Listing]
    private let auth: any AuthReading
    private var loaded: [String: Result<Descriptor, InvalidFile>] = [:]

    /// `chosen` replaces any other of its id. The files at `skipped` count as absent.
    package init(
        folders: [String], auth: any AuthReading, preferring chosen: Listing? = nil, skipping skipped: [String] = []
    ) {
        let own = folders.flatMap { folder in
            Files.names(in: folder).filter { $0.lowercased().hasSuffix(".json") && !$0.hasPrefix(".") }
                .map { "\(folder)/\($0)" }.filter { !skipped.contains($0) }.map(Self.listing)
        }
        let builtIn = EmbeddedFile.providers.map { file in
            Listing(id: Paths.droppingExtension(file.name), path: nil) { file.text.bytes }
        }
        // Of two files with one id, such as a descriptor and a spare copy, the one named after it wins.
        let named = own.filter { $0.path.map { Self.stem(of: $0) } == $0.id }
        var seen: Set<String> = []
        let byPrecedence = [chosen].compactMap(\.self) + named + own + builtIn
        listings = byPrecedence.filter { seen.insert($0.id).inserted }.sorted { $0.id < $1.id }
        self.auth = auth
    }

    package var ids: [String] { listings.map(\.id) }

    /// Nil if there is none of that id, in any letter case.
    package func descriptor(_ id: String) throws(InvalidFile) -> Descriptor? {
        let id = id.trimmed.lowercased()
        if loaded[id] == nil, let listing = listings.first(where: { $0.id == id }) {
            loaded[id] = Result { () throws(InvalidFile) in try Descriptor.read(listing.source(), auth: auth) }
        }
        return try loaded[id]?.get()
    }

    /// A file too broken to tell its id goes by its name.
    package static func listing(path: String) -> Listing {
        let bytes = Result { () throws(SystemError) in try Files.read(path) }
        let root = (try? bytes.get()).flatMap { try? JSONNode(parsing: SavedText.utf8(from: $0), relaxed: true) }
        return Listing(id: root?["id"]?.text?.trimmed.lowercased() ?? stem(of: path), path: path) {
            () throws(SystemError) in
            try bytes.get()
        }
    }

    private static func stem(of path: String) -> String { Paths.droppingExtension(Paths.name(of: path)).lowercased() }
}
