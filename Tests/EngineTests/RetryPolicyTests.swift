import SocialSyncSupport
import Testing

@testable import SocialSync

@Suite struct RetryPolicyTests {
    private let policy = RetryPolicy(retries: 12, backoff: .seconds(2))

    @Test(
        arguments: [
            (0, false, 0.0, 1), (0, false, 1.0, 2), (3, false, 1.0, 16), (11, false, 1.0, 300), (3, true, 1.0, 0),
            (12, false, 1.0, nil), (12, true, 1.0, nil),
        ] as [(Int, Bool, Double, Int?)])
    func anOutageIsRetriedWithGrowingDelays(retries: Int, hasRetryAfter: Bool, jitter: Double, seconds: Int?) {
        let history = RetryPolicy.History(retries: retries)
        let delay = policy.delayAfterOutage(history, hasRetryAfter: hasRetryAfter, jitter: jitter)
        #expect(delay == seconds.map { .seconds($0) })
    }

    @Test(
        arguments: [
            (0, 7, 60, true, 7, false), (0, nil, 60, true, nil, false), (2, nil, 60, false, 240, false),
            (4, nil, 600, false, 3600, false), (1, nil, nil, false, 4, false), (5, 7, nil, false, 900, true),
            (5, nil, nil, true, 900, true), (5, 4000, nil, false, 4000, true),
        ] as [(Int, Int?, Int?, Bool, Int?, Bool)])
    func throttlingIsWaitedOutByTheBestWordThereIs(
        throttles: Int, retryAfter: Int?, ruleDelay: Int?, isBudgetSpent: Bool, seconds: Int?, givesUp: Bool
    ) {
        let wait = policy.waitAfterThrottling(
            RetryPolicy.History(throttles: throttles), retryAfter: retryAfter.map { .seconds($0) },
            ruleDelay: ruleDelay.map { .seconds($0) }, isBudgetSpent: isBudgetSpent, jitter: 1)
        #expect(wait == RetryPolicy.Wait(cooldown: seconds.map { .seconds($0) }, givesUp: givesUp))
    }

    @Test(
        arguments: [
            (.expiredPosition, false, true), (.badRequest, true, true), (.badRequest, false, false),
            (.outage, true, false),
            (.offline, true, false), (.refusal, true, false), (.misconfiguration, true, false),
        ] as [(FailureKind, Bool, Bool)])
    func aPositionIsGivenUpAtOnceOnlyIfTheProviderFaultsIt(kind: FailureKind, isResuming: Bool, expected: Bool) {
        #expect(RetryPolicy.blamesPosition(for: kind, isResuming: isResuming) == expected)
    }

    @Test func aPositionThatKeepsFailingIsSuspectedEverMoreSeldom() {
        #expect((0...75).filter(RetryPolicy.suspectsPosition) == [3, 6, 12, 24, 48, 72])
    }
}
