import SocialSyncFuzzChecks
import SocialSyncSupport
import Testing

/// Damages seeds as a fuzzer would, but the same way in every run.
private struct Mutator {
    let seeds: [[UInt8]]
    private var state = Fingerprint()

    init(seeds: [String]) { self.seeds = seeds.map(\.bytes) }

    mutating func next() -> [UInt8] {
        var bytes = seeds[below(seeds.count)]
        for _ in 0...below(3) {
            let start = below(bytes.count + 1)
            let donor = seeds[below(seeds.count)]
            let patch = below(4) == 0 ? [UInt8(below(256))] : donor.dropFirst(below(donor.count)).prefix(below(6))
            bytes.replaceSubrange(start..<min(start + below(4), bytes.count), with: patch)
        }
        return below(8) == 0 ? Array(bytes.prefix(below(bytes.count + 1))) : bytes
    }

    private mutating func below(_ limit: Int) -> Int {
        state.add(limit)
        return Int(state.value.magnitude % UInt(limit))
    }
}

@Test(arguments: FuzzCheck.all.map(\.name))
func invariantsHoldOnMutatedSeeds(target: String) throws {
    let check = try #require(FuzzCheck.all.first { $0.name == target })
    var mutator = Mutator(seeds: check.seeds)
    for input in mutator.seeds + (0..<500).map({ _ in mutator.next() }) {
        #expect(throws: Never.self, "The input, in base64: \(input.base64)") { try check.run(input) }
    }
}
