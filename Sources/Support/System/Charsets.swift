#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

extension [UInt8] {
    /// These bytes, which are text in the named charset, as UTF-8. Foundation knows only a few charsets on Linux.
    package func convertedToUTF8(from charset: String) throws(Failure) -> [UInt8] {
        guard let converter = iconv_open("UTF-8", charset), Int(bitPattern: converter) != -1 else {
            throw Failure("this system does not know that charset")
        }
        defer { iconv_close(converter) }
        var input = self
        var unread = count
        // No charset makes more than four bytes of UTF-8 out of one of its own.
        var output = [UInt8](repeating: 0, count: count * 4)
        var room = output.count
        input.withUnsafeMutableBytes { input in
            output.withUnsafeMutableBytes { output in
                var source = input.baseAddress?.assumingMemoryBound(to: CChar.self)
                var target = output.baseAddress?.assumingMemoryBound(to: CChar.self)
                _ = iconv(converter, &source, &unread, &target, &room)
            }
        }
        guard unread == 0 else { throw Failure("byte \(count - unread) is no character of that charset") }
        return Array(output.dropLast(room))
    }
}
