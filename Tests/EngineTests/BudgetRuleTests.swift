import SocialSyncSupport
import Testing

@testable import SocialSync

@Suite struct BudgetRuleTests {
    private static let start = Instant(milliseconds: 1_767_346_200_000)
    private static let byHeaders = #""remaining": "Left", "reset": "Reset", "reset_format": "delay""#
    private static let byCount = #""scope": "app", "requests": 2, "per": "60s""#

    private static func at(_ seconds: Int) -> Admission { .at(start + .seconds(seconds)) }

    private func budget(_ keys: String, shards: Int = 1) throws -> Budget {
        Budget(try descriptor(top: #""rate_limits": [{\#(keys)}],"#).rateLimits[0], shards: shards, now: Self.start)
    }

    private func reply(left: Int?, reset: Int = 60) -> Response {
        Response(status: 200, headers: left.map { ["Left": String($0), "Reset": String(reset)] } ?? [:])
    }

    /// `replies` are the counts that earlier replies told, a second apart; nil for one without the header.
    @Test(
        arguments: [
            (byHeaders, [], 0, 0, .now),
            (byHeaders, [], 1, 0, .afterReply),
            (byHeaders, [nil], 5, 0, .now),
            (byHeaders, [2], 1, 0, .now),
            (byHeaders, [2], 2, 0, .afterReply),
            (byHeaders, [0], 0, 59, at(60)),
            (byHeaders, [0], 0, 60, .now),
            (byHeaders, [0], 1, 60, .afterReply),
            (byCount, [nil], 0, 2, .now),
            (byCount, [nil], 1, 2, at(60)),
            (byCount, [], 2, 2, .afterReply),
            (byCount, [nil, nil], 0, 2, at(60)),
            (byCount, [nil, nil], 1, 2, at(61)),
            (byCount, [nil, nil], 0, 60, .now),
        ] as [(String, [Int?], Int, Int, Admission)])
    func aRequestGoesOnlyWhereThereIsRoom(
        keys: String, replies: [Int?], inFlight: Int, second: Int, expected: Admission
    ) throws {
        var budget = try budget(keys)
        for (second, left) in replies.enumerated() {
            let reservation = budget.reserve()
            _ = budget.settle(reservation, sent: 1, response: reply(left: left), now: Self.start + .seconds(second))
        }
        for _ in 0..<inFlight { _ = budget.reserve() }
        #expect(budget.admission(now: Self.start + .seconds(second)) == expected)
    }

    @Test func aReplyThatWasOvertakenDoesNotRaiseTheCount() throws {
        var budget = try budget(Self.byHeaders)
        let earlier = budget.reserve()
        let later = budget.reserve()
        _ = budget.settle(later, sent: 1, response: reply(left: 0), now: Self.start)
        _ = budget.settle(earlier, sent: 1, response: reply(left: 1), now: Self.start)
        #expect(budget.admission(now: Self.start) == Self.at(60))
    }

    @Test func aKillCannotMakeARequestInFlightFree() throws {
        var budget = try budget(Self.byCount)
        _ = budget.reserve()
        #expect(budget.settled(now: Self.start).summary(now: Self.start).remaining == 1)
    }

    @Test(arguments: [(2, 60), (4, 120)]) func shardsSplitASharedWindow(shards: Int, seconds: Int) throws {
        var budget = try budget(Self.byCount, shards: shards)
        let reservation = budget.reserve()
        _ = budget.settle(reservation, sent: 1, response: nil, now: Self.start)
        #expect(budget.admission(now: Self.start) == Self.at(seconds))
    }
}
