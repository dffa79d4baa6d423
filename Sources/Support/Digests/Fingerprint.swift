/// A fast 64-bit hash that is the same in every process and release. It tells change; it resists no attacker.
package struct Fingerprint {
    private var state: UInt64 = 0x243F_6A88_85A3_08D3

    package init() {}

    package init(_ parts: some Sequence<String>) {
        for part in parts { add(part) }
    }

    package var value: Int { Int(truncatingIfNeeded: state) }

    package mutating func add(_ number: Int) { mix(UInt64(truncatingIfNeeded: number)) }

    package mutating func add(_ text: String) { add(Array(text.utf8)[...]) }

    package mutating func add(_ bytes: ArraySlice<UInt8>) {
        var index = bytes.startIndex
        while index + 8 <= bytes.endIndex {
            var word: UInt64 = 0
            for offset in 0..<8 { word |= UInt64(bytes[index &+ offset]) &<< UInt64(8 &* offset) }
            mix(word)
            index &+= 8
        }
        mix(bytes[index...].reduce(UInt64(bytes.count)) { $0 &<< 8 ^ $0 &>> 56 ^ UInt64($1) })
    }

    private mutating func mix(_ word: UInt64) {
        let product = (state ^ word).multipliedFullWidth(by: 0x9E37_79B9_7F4A_7C15)
        state = (product.high ^ product.low) &+ 0x1319_8A2E_0370_7344
    }
}
