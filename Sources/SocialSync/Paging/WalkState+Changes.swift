import SocialSyncConfiguration
import SocialSyncDescriptors
import SocialSyncSupport

/// What becomes of stored state when the settings, the descriptor or socialsync itself have changed since.
extension WalkState {
    mutating func adapt(to setting: Walk.Setting) {
        let definition = setting.stream.definition
        if setting.fingerprint.differs(from: fingerprint.rawValue) {
            self = WalkState(generation: generation, firstGeneration: generation + 1)
        }
        let current = ListStyle(definition)
        if let earlier = style, earlier != current {
            if earlier.since != current.since {
                // The old marks may mean something else now, but the entries still show what is covered.
                watermarks = Watermarks()
                overlapOwed = nil
                count = CountCheck()
                for index in gaps.indices where gaps[index].floor != nil {
                    gaps[index].floor = .entries(before: gaps[index].generation)
                }
            }
            for index in gaps.indices.reversed() { rewindGap(at: index, of: definition) }
        }
        fingerprint = setting.fingerprint
        style = current
        if auditedAt == nil { startIntervals(setting) }
    }

    /// State from before there were audits. An upgrade must cost no request, so what is new counts from now.
    private mutating func startIntervals(_ setting: Walk.Setting) {
        auditedAt = setting.start
        guard setting.stream.definition.type == .timeline, let interval = setting.stream.fullEvery, let fullWalkAt,
            let polledAt
        else { return }
        // The last poll would have been a full walk if the stream had had this `full_every` then.
        if interval.hasPassed(since: fullWalkAt, at: polledAt) { self.fullWalkAt = setting.start }
    }
}
