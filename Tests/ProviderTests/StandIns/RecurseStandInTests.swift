import SocialSyncDemoProviders
import SocialSyncHTTP
import SocialSyncSupport
import SocialSyncTestSupport
import Testing

struct RecurseStandInTests {
    let recurse = ControlledRecurse(clock: VirtualClock())

    @Test func offsetsWalkTheDirectoryAtALoweredLimit() throws {
        let pages = try [0, 50, 60].map { try get("profiles?limit=100&offset=\($0)").values("id") }
        #expect(pages.map(\.count) == [50, 10, 0])
        #expect(Array(pages.joined()) == recurse.profileIDs)
    }

    @Test func visitsAreFilteredByDay() throws {
        recurse.addVisit(notes: "Back again")
        let days = try get("hub_visits?per_page=200").values("date")
        #expect(days.count == recurse.visitCount)
        #expect(try get("hub_visits?start_date=" + days[0]).values("notes") == ["Back again"])
    }

    @Test(arguments: [
        "hub_visits?per_page=201", "hub_visits?date=2026-02-30", "hub_visits?page=0", "profiles?offset=-1",
    ])
    func parameterOutOfRangeIsRefused(target: String) throws {
        #expect(try get(target).status == 400)
    }

    private func get(_ target: String) throws -> Response {
        try recurse.get("/api/v1/" + target, "Bearer " + RecurseStandIn.personalToken)
    }
}
