import SocialSyncCLibc

extension [UInt8] {
    /// The first occurrence at or after `start`. The C library scans a whole reply far faster than a generic search.
    package func position(of needle: [UInt8], from start: Int = 0) -> Int? {
        guard !needle.isEmpty, start < count else { return nil }
        return withUnsafeBytes { buffer in
            guard let base = buffer.baseAddress,
                let found = memmem(base + start, count - start, needle, needle.count)
            else { return nil }
            return UnsafeRawPointer(found) - base
        }
    }
}
