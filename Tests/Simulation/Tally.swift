/// What some histories came to.
package struct Tally: Sendable {
    package private(set) var runs = 0
    package private(set) var kills = 0
    package private(set) var requests = 0
    package var records = 0
    /// By the name of an excuse: how many hostile histories needed it.
    package var excuses: [String: Int] = [:]

    package init() {}

    mutating func countRun(requests: Int, wasKilled: Bool) {
        runs += 1
        self.requests += requests
        if wasKilled { kills += 1 }
    }

    package mutating func add(_ other: Tally) {
        runs += other.runs
        kills += other.kills
        requests += other.requests
        records += other.records
        excuses.merge(other.excuses, uniquingKeysWith: +)
    }
}
