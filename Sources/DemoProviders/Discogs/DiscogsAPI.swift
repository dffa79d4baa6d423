import SocialSyncHTTP
import SocialSyncJSON
import SocialSyncSupport

/// Answers one Discogs API call whose caller is known.
struct DiscogsAPI {
    enum Caller: Equatable {
        case anonymous, app
        case user(Int)
    }

    private typealias Holding = DiscogsLibrary.Holding

    static let unauthenticated = Refusal(401, message: "You must authenticate to access this resource.")
    private static let notFound = Refusal(404, message: "The requested resource was not found.")

    let call: Call
    let caller: Caller
    let library: DiscogsLibrary

    private var origin: String { call.request.url.origin }

    func response() throws -> Response {
        guard call.request.method == "GET" else { throw Refusal(405, message: "Method not allowed.") }
        if call.match("/oauth/identity") != nil {
            guard case .user(let index) = caller else { throw Self.unauthenticated }
            return .json(identity(of: Person(index: index)).adding(["consumer_name": "Sandbox App"]))
        }
        if call.match("/database/search") != nil { return try search() }
        if let id = call.match("/lists/*") { return .json(try list(id: id)) }
        let path = call.request.url.path.split(separator: "/", omittingEmptySubsequences: false).dropFirst().map(
            \.percentDecoded)
        guard path.count >= 2, path[0] == "users",
            let user = (0...1).map(Person.init).first(where: { $0.handle(separator: ".") == path[1] })
        else { throw Self.notFound }
        return try resource(Array(path.dropFirst(2)), of: user)
    }

    /// The second user's collection, wantlist and lists are empty.
    private func resource(_ path: [String], of user: Person) throws -> Response {
        let isOwner = caller == .user(user.index)
        let copies = user.index == 0 ? library.copies : []
        let wants = user.index == 0 ? library.wants : []
        let lists = library.lists.filter { user.index == 0 && (isOwner || $0.isPublic) }
        switch path {
        case []:
            return .json(
                profile(of: user, isOwner: isOwner).adding([
                    "num_collection": JSONValue(copies.count), "num_wantlist": JSONValue(wants.count),
                    "num_lists": JSONValue(lists.count),
                ]))
        case ["wants"]: return try paged("wants", sorted(wants)) { want($0, isOwner: isOwner) }
        case ["lists"]: return try paged("lists", lists, json: summary)
        case ["collection", "value"]:
            try require(isOwner)
            return .json([
                "minimum": euros(copies.count * 640), "median": euros(copies.count * 1475),
                "maximum": euros(copies.count * 3810),
            ])
        case ["collection", "fields"]: return .json(["fields": .array(fields(isOwner: isOwner))])
        case ["collection", "folders"]:
            let folders = DiscogsLibrary.folders.filter { isOwner || $0.id == 0 }.map { id, name -> JSONValue in
                let count = copies.count { id == 0 || $0.folder == id }
                return [
                    "id": JSONValue(id), "name": .string(name), "count": JSONValue(count),
                    "resource_url": "\(origin)\(call.request.url.path)/\(id)",
                ]
            }
            return .json(["folders": .array(folders)])
        default:
            guard
                let folder = call.match("/users/\(user.handle(separator: "."))/collection/folders/*/releases").flatMap({
                    Int($0)
                }),
                DiscogsLibrary.folders.contains(where: { $0.id == folder })
            else { throw Self.notFound }
            try require(isOwner || folder == 0)
            return try paged("releases", sorted(copies.filter { folder == 0 || $0.folder == folder })) {
                copy($0, isOwner: isOwner)
            }
        }
    }

    private func require(_ isAllowed: Bool) throws {
        if isAllowed { return }
        guard case .user = caller else { throw Self.unauthenticated }
        throw Refusal(403, message: "You don't have permission to access this resource.")
    }

    private func search() throws -> Response {
        guard caller != .anonymous else { throw Self.unauthenticated }
        let type = call["type"] ?? "release"
        var hits = type == "release" ? DiscogsLibrary.catalogue : []
        if let barcode = call["barcode"] { hits.removeAll { $0.barcode != barcode.filter(\.isNumber) } }
        if let query = call["q"]?.lowercased().nonEmpty {
            hits.removeAll { !$0.fullTitle.lowercased().contains(query) }
        }
        return try paged("results", hits) { $0.searchHit(origin: origin) }
    }

    /// No default order is documented, so the one here is of no use to a client that relies on it.
    private func sorted(_ holdings: [Holding]) throws -> [Holding] {
        let key: (Holding) -> String =
            switch call["sort"] ?? "label" {
            case "added": { $0.added.description }
            case "artist": { $0.release.artist }
            case "title": { $0.release.title }
            case "label": { $0.release.label }
            case "catno": { $0.release.catalogueNumber }
            case "format": { $0.release.format }
            case "rating": { String($0.rating) }
            case "year": { String($0.release.year) }
            default: throw Self.invalid("sort")
            }
        guard ["asc", "desc", nil].contains(call["sort_order"]) else { throw Self.invalid("sort_order") }
        let ascending = holdings.map { (key: key($0), row: $0) }.sorted { ($0.key, $0.row.id) < ($1.key, $1.row.id) }
            .map(\.row)
        return call["sort_order"] == "desc" ? ascending.reversed() : ascending
    }

    private func paged<Row>(_ name: String, _ rows: [Row], json: (Row) -> JSONValue) throws -> Response {
        let size = call.pageSize(asked: min(try call.number("per_page", or: Self.invalid) ?? 50, 100))
        let page = try call.number("page", or: Self.invalid) ?? 1
        let pages = max((rows.count + size - 1) / size, 1)
        guard page <= pages else {
            throw Refusal(404, message: "Page \(page) is outside of valid range (1 to \(pages)).")
        }
        var targets: [(String, Int)] = page > 1 ? [("first", 1), ("prev", page - 1)] : []
        if page < pages { targets += [("next", page + 1), ("last", pages)] }
        let links = targets.map { relation, number in
            var url = call.request.url
            url[parameter: "page"] = String(number)
            return (relation: relation, url: url.description)
        }
        let pagination: JSONValue = [
            "page": JSONValue(page), "pages": JSONValue(pages), "per_page": JSONValue(size),
            "items": JSONValue(rows.count),
            "urls": .object(links.map { ($0.relation, .string($0.url)) }),
        ]
        var response = Response.json(["pagination": pagination, name: .array(rows.page(page, size: size).map(json))])
        response.headers["Link"] = links.map { "<\($0.url)>; rel=\($0.relation)" }.joined(separator: ", ").nonEmpty
        return response
    }

    private static func invalid(_ name: String) -> Refusal { Refusal(422, message: "Invalid \(name).") }
}

// MARK: The JSON of each kind of record

extension DiscogsAPI {
    private func identity(of user: Person) -> JSONValue {
        let name = user.handle(separator: ".")
        return [
            "id": JSONValue(7_700_001 + user.index), "username": .string(name),
            "resource_url": "\(origin)/users/\(name)",
        ]
    }

    private func profile(of user: Person, isOwner: Bool) -> JSONValue {
        identity(of: user).adding([
            "name": .string(user.name), "profile": .string(user.bio), "location": .string(user.place), "home_page": "",
            "registered": "2016-04-25T23:52:31-07:00",
            "uri": "https://www.discogs.com/user/\(user.handle(separator: "."))",
            "avatar_url": .string(user.portrait), "banner_url": "", "num_for_sale": 0, "rating_avg": .number("4.0"),
            "rank": .number("0.0"), "curr_abbr": "EUR",
        ]).adding(isOwner ? ["email": "\(user.handle())@example.org"] : [:])
    }

    private func row(_ holding: Holding) -> JSONValue {
        [
            "id": JSONValue(holding.release.id), "rating": JSONValue(holding.rating), "date_added": time(holding.added),
            "basic_information": holding.release.basicInformation(origin: origin, showsImages: caller != .anonymous),
        ]
    }

    private func copy(_ copy: Holding, isOwner: Bool) -> JSONValue {
        let notes: JSONValue = copy.serial % 3 == 0 ? [["field_id": 1, "value": "Near Mint (NM or M-)"]] : .null
        let owners: JSONValue = ["folder_id": JSONValue(copy.folder), "notes": notes]
        return row(copy).adding(["instance_id": JSONValue(copy.id)]).adding(isOwner ? owners.droppingNulls : [:])
    }

    /// The fields of a copy's `notes`. Others see only the public ones.
    private func fields(isOwner: Bool) -> [JSONValue] {
        let condition: JSONValue = [
            "id": 1, "name": "Media Condition", "type": "dropdown", "position": 1, "public": true,
            "options": ["Mint (M)", "Near Mint (NM or M-)"],
        ]
        let shop: JSONValue = [
            "id": 4, "name": "Bought at", "type": "textarea", "position": 2, "public": false, "lines": 1,
        ]
        return isOwner ? [condition, shop] : [condition]
    }

    private func want(_ want: Holding, isOwner: Bool) -> JSONValue {
        row(want).adding(isOwner && want.serial % 4 == 0 ? ["notes": "first pressing"] : [:])
    }

    private func summary(of list: DiscogsLibrary.List) -> JSONValue {
        [
            "id": JSONValue(list.id), "name": .string(list.name), "description": .string(list.description),
            "public": .bool(list.isPublic), "date_added": time(list.added), "date_changed": time(list.added + .days(9)),
            "uri": "https://www.discogs.com/lists/\(list.id)", "resource_url": "\(origin)/lists/\(list.id)",
        ]
    }

    private func list(id: String) throws -> JSONValue {
        guard let list = library.lists.first(where: { String($0.id) == id }) else { throw Self.notFound }
        try require(list.isPublic || caller == .user(0))
        let items = list.releases.map { release -> JSONValue in
            [
                "id": JSONValue(release.id), "type": "release", "display_title": .string(release.fullTitle),
                "comment": release.index == 12 ? "Side B first." : "", "image_url": "",
                "uri": "https://www.discogs.com/release/\(release.id)",
                "resource_url": "\(origin)/releases/\(release.id)",
            ]
        }
        return summary(of: list).adding(["items": .array(items)])
    }

    private func time(_ instant: Instant) -> JSONValue { .string(instant.local(winterHoursBehind: 8)) }

    /// Such as `€1,102.00`.
    private func euros(_ cents: Int) -> JSONValue {
        let whole = cents / 100
        let grouped = whole < 1000 ? String(whole) : "\(whole / 1000),\(String(1000 + whole % 1000).dropFirst())"
        return "€\(grouped).\(String(100 + cents % 100).dropFirst())"
    }
}
