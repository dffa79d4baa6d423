import Foundation
import SocialSync
import SocialSyncDescriptors
import SocialSyncEmbedded
import SocialSyncJSON
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

@Suite struct ShippedFilesTests {
    @Test(arguments: [("providers", EmbeddedFile.providers), ("migrations", EmbeddedFile.migrations)])
    func theEmbeddedFilesEqualTheFolder(folder: String, embedded: [EmbeddedFile]) throws {
        #expect(embedded.map(\.name) == Files.names(in: "\(projectRoot)/\(folder)").filter { !$0.hasPrefix(".") })
        for file in embedded {
            #expect(try file.text.bytes == Files.read("\(projectRoot)/\(folder)/\(file.name)"), "\(file.name)")
        }
    }

    @Test func everyDescriptorIsStrictJSONAndValidAndNamedAfterItsID() throws {
        let catalog = Catalog(folders: [], auth: AuthSchemes.builtIn)
        for listing in catalog.listings {
            _ = try JSONNode(parsing: listing.source().text)
            #expect(try catalog.descriptor(listing.id)?.id == listing.id)
        }
    }

    @Test func noSwiftFileOutsideTheSandboxNamesAProvider() throws {
        let ids = EmbeddedFile.providers.map { Paths.droppingExtension($0.name).cut(at: "-").before }
        let files = try FileManager.default.subpathsOfDirectory(atPath: "\(projectRoot)/Sources")
            .filter { $0.hasSuffix(".swift") && !$0.hasPrefix("DemoProviders/") }
        #expect(files.count > 100)
        for file in files {
            let words = try Files.read("\(projectRoot)/Sources/\(file)").split { !$0.isLetter }
            #expect(Set(words.map { String(utf8: $0).lowercased() }).intersection(ids) == [], "\(file)")
        }
    }
}
