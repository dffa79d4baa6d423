extension StringProtocol {
    /// Escapes all but the unreserved characters of RFC 3986 and those in `keeping`.
    package func percentEncoded(keeping: String = "") -> String {
        let (kept, digits) = ("-._~".bytes + keeping.utf8, "0123456789ABCDEF".bytes)
        var result: [UInt8] = []
        for byte in utf8 {
            if byte.isLetter || byte.isDigit || kept.contains(byte) {
                result.append(byte)
            } else {
                result += [UInt8(ascii: "%"), digits[Int(byte >> 4)], digits[Int(byte & 15)]]
            }
        }
        return String(utf8: result)
    }

    /// Escapes only what may not stand in a URL, so that existing escapes and delimiters keep their meaning.
    package var escapingIllegalURLBytes: String { percentEncoded(keeping: "%:/?#[]@!$&'()*+,;=") }

    /// A `%` that starts no escape stays as it is.
    package var percentDecoded: String {
        var (rest, result) = (bytes[...], [UInt8]())
        while let byte = rest.popFirst() {
            if byte == "%", let high = rest.first?.hexValue, let low = rest.dropFirst().first?.hexValue {
                result.append(high << 4 | low)
                rest.removeFirst(2)
            } else {
                result.append(byte)
            }
        }
        return String(utf8: result)
    }
}

extension [UInt8] {
    package var hex: String { map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined() }

    package var base64: String {
        let text = base64(alphabet: Self.alphanumerics + "+/".utf8)
        return text + String(repeating: "=", count: (4 - text.utf8.count % 4) % 4)
    }

    /// RFC 4648 section 5, without padding.
    package var base64URL: String { base64(alphabet: Self.alphanumerics + "-_".utf8) }

    /// Reads either alphabet, padded or not.
    package init?(base64 text: some StringProtocol) {
        self = []
        var (buffer, bits) = (0, 0)
        let symbols = text.utf8.prefix { $0 != "=" }
        let padding = text.utf8[symbols.endIndex...]
        guard symbols.count % 4 != 1, padding.count <= 2, padding.allSatisfy({ $0 == "=" }) else { return nil }
        for byte in symbols {
            let symbol = byte == "+" || byte == "-" ? 62 : byte == "/" || byte == "_" ? 63 : nil
            guard let value = symbol ?? Self.alphanumerics.firstIndex(of: byte) else { return nil }
            buffer = (buffer << 6 | value) & 0xFFFF
            bits += 6
            if bits >= 8 {
                bits -= 8
                append(UInt8(truncatingIfNeeded: buffer >> bits))
            }
        }
    }

    package static let alphanumerics = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789".bytes

    private func base64(alphabet: [UInt8]) -> String {
        var (result, buffer, bits) = ([UInt8](), 0, 0)
        for byte in self {
            buffer = (buffer << 8 | Int(byte)) & 0xFFFF
            bits += 8
            while bits >= 6 {
                bits -= 6
                result.append(alphabet[buffer >> bits & 63])
            }
        }
        if bits > 0 { result.append(alphabet[buffer << (6 - bits) & 63]) }
        return String(utf8: result)
    }
}
