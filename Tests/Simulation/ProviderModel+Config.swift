import SocialSync
import SocialSyncConfiguration
import SocialSyncJSON
import SocialSyncTestSupport

/// The descriptor and config that a user of the modelled provider would write.
extension ProviderModel {
    func install(in folder: ScratchFolder, backfill: Int? = nil) throws -> Config {
        let entries = accounts.map { name -> (String, JSONValue) in
            let grant: JSONValue = [
                "client_id": "app", "client_secret": "app-secret", "refresh_token": "refresh-\(name)-0",
            ]
            let secrets: JSONValue = traits.hasFixedToken ? ["token": "fixed-\(name)-0"] : grant
            return (name, ["provider": "model", "secrets": secrets, "backfill": JSONValue(backfill)])
        }
        let config: JSONValue = ["http": ["retries": 2], "accounts": .object(entries)]
        try folder.write(descriptor.text, to: "providers/model.json")
        return try Config.load(path: folder.write(config.text, to: "config.json"), auth: AuthSchemes.builtIn)
    }

    private var descriptor: JSONValue {
        let oauth: JSONValue = [
            "type": "oauth2", "authorize_url": "http://127.0.0.1/ask", "token_url": "http://127.0.0.1/token",
        ]
        let token: JSONValue = ["type": "token", "headers": ["Authorization": "Bearer {secrets.token}"]]
        let me: JSONValue = ["type": "identity", "path": "/me", "shape": "user"]
        return [
            "format": 1, "id": "model", "base_url": "http://127.0.0.1", "rate_limits": limits.descriptor,
            "setup": ["metered": .bool(traits.isBilled)], "auth": [traits.hasFixedToken ? token : oauth],
            "shapes": shapes, "streams": .object([("me", me)] + styles.map { ($0.name, $0.descriptor(for: traits)) }),
        ]
    }

    private var shapes: JSONValue {
        let counts = styles.filter(\.isCountedInProfile).map { ($0.name, JSONValue.string("$.\($0.name)")) }
        var note: [(String, JSONValue)] = [
            ("kind", "post"), ("id", "$.id"), ("text", "$.text"), ("created_at", "$.at"),
        ]
        var thing: [(String, JSONValue)] = [("kind", "item"), ("type", "thing"), ("id", "$.id"), ("title", "$.text")]
        if traits.isHostile { note += [("lang", "$.lang"), ("quote_of", ["shape": "note", "from": "$.quote"])] }
        if traits.usesLaterKeys {
            let placeholders: JSONValue = [.string(ListTricks.placeholder)]
            note += [("deleted_when", ["$.deleted": true]), ("placeholders", ["text": placeholders])]
            thing += [("deleted_when", ["$.deleted": true]), ("placeholders", ["title": placeholders])]
        }
        let user: JSONValue = ["kind": "person", "id": "$.id", "counts": counts.isEmpty ? .null : .object(counts)]
        return ["user": user, "note": .object(note), "thing": .object(thing)]
    }
}
