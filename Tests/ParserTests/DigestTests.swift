import SocialSyncSupport
import Testing

private func repeated(_ byte: UInt8, _ count: Int) -> [UInt8] { Array(repeating: byte, count: count) }

@Suite struct DigestTests {
    /// The examples of FIPS 180, and the empty message.
    @Test(arguments: [
        (
            "", 1, "da39a3ee5e6b4b0d3255bfef95601890afd80709",
            "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
        ),
        (
            "abc", 1, "a9993e364706816aba3e25717850c26c9cd0d89d",
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
        ),
        (
            "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", 1, "84983e441c3bd26ebaae4aa1f95129e5e54670f1",
            "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"
        ),
        (
            "a", 1_000_000, "34aa973cd4c4daa4f61eeb2bdbad27316534016f",
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"
        ),
    ])
    func hashesMatchPublishedVectors(text: String, times: Int, sha1: String, sha256: String) {
        let message = String(repeating: text, count: times).bytes
        #expect(Digest.sha1.hash(message).hex == sha1)
        #expect(Digest.sha256.hash(message).hex == sha256)
    }

    /// The hash of the hashes of 0 to 129 zeros. The expected values come from Python's hashlib.
    @Test(arguments: [
        (Digest.sha1, "7b0dc5b84f65f38a1278eb66390c7f2eedf82948"),
        (.sha256, "d26cf8eafa144521d64bdc66b8314175fd9e78310979a068c8b8b2ea18636450"),
    ])
    func everyLengthIsPaddedCorrectly(digest: Digest, expected: String) {
        #expect(digest.hash((0..<130).flatMap { digest.hash(repeated(0, $0)) }).hex == expected)
    }

    private static let longKeyText = "Test Using Larger Than Block-Size Key - Hash Key First".bytes

    @Test(
        arguments: [
            (repeated(0x0B, 20), "Hi There".bytes, "b617318655057264e28bc0b6fb378c8ef146be00"),
            ("Jefe".bytes, "what do ya want for nothing?".bytes, "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79"),
            (repeated(0xAA, 20), repeated(0xDD, 50), "125d7342b9ac11cd91a39af48aa17b4f63f175d3"),
            (Array(1...25), repeated(0xCD, 50), "4c9007f4026250c6bc8414f9bf50c86c2d7235da"),
            (repeated(0x0C, 20), "Test With Truncation".bytes, "4c1a03424b55e07fe7f27be1d58bb9324a9a5a04"),
            (repeated(0xAA, 80), longKeyText, "aa4ae5e15272d00e95705637ce8a3b55ed402112"),
            (
                repeated(0xAA, 80), "Test Using Larger Than Block-Size Key and Larger Than One Block-Size Data".bytes,
                "e8e99d0f45237d786d6bbaa7965c7808bbff1a91"
            ),
        ] as [([UInt8], [UInt8], String)])
    func hmacSHA1MatchesRFC2202(key: [UInt8], message: [UInt8], expected: String) {
        #expect(Digest.sha1.hmac(key: key, message: message).hex == expected)
    }

    private static let longDataText = """
        This is a test using a larger than block-size key and a larger than block-size data. \
        The key needs to be hashed before being used by the HMAC algorithm.
        """.bytes

    /// The RFC gives only the first half of its fifth result.
    @Test(
        arguments: [
            (repeated(0x0B, 20), "Hi There".bytes, "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"),
            (
                "Jefe".bytes, "what do ya want for nothing?".bytes,
                "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
            ),
            (
                repeated(0xAA, 20), repeated(0xDD, 50),
                "773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe"
            ),
            (Array(1...25), repeated(0xCD, 50), "82558a389a443c0ea4cc819899f2083a85f0faa3e578f8077a2e3ff46729665b"),
            (repeated(0x0C, 20), "Test With Truncation".bytes, "a3b6167473100ee06e0c796c2955552b"),
            (repeated(0xAA, 131), longKeyText, "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"),
            (repeated(0xAA, 131), longDataText, "9b09ffa71b942fcb27635fbcd5b0e944bfdc63644f0713938a7f51535c3a35e2"),
        ] as [([UInt8], [UInt8], String)])
    func hmacSHA256MatchesRFC4231(key: [UInt8], message: [UInt8], expected: String) {
        #expect(Digest.sha256.hmac(key: key, message: message).hex.hasPrefix(expected))
    }
}
