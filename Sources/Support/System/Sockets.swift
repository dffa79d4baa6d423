#if canImport(Glibc)
    import Glibc
#else
    import Darwin
#endif

/// A TCP socket that listens on the loopback address and nowhere else.
package final class LoopbackSocket: Sendable {
    private let handle: Handle
    package let port: Int

    /// Port 0 takes any free one.
    package init(port: Int, ipv6: Bool = false) throws(SystemError) {
        #if canImport(Glibc)
            let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
        #else
            let type = SOCK_STREAM
        #endif
        let descriptor = socket(ipv6 ? AF_INET6 : AF_INET, type, 0)
        guard descriptor >= 0 else { throw SystemError("open a socket") }
        handle = Handle(descriptor)
        // A finished login's connections hold the port for a minute, and the next login would find it busy. The option
        // does not let a second listener take this address and port.
        turnOn(SO_REUSEADDR, level: SOL_SOCKET, for: descriptor)
        let wanted = in_port_t(clamping: port).bigEndian
        var v4 = sockaddr_in()
        var v6 = sockaddr_in6()
        v4.sin_family = sa_family_t(AF_INET)
        v4.sin_port = wanted
        v4.sin_addr.s_addr = UInt32(0x7F00_0001).bigEndian
        v6.sin6_family = sa_family_t(AF_INET6)
        v6.sin6_port = wanted
        v6.sin6_addr = in6addr_loopback
        func listens(_ address: UnsafeMutableRawBufferPointer) -> Bool {
            var length = socklen_t(address.count)
            guard let address = address.baseAddress?.assumingMemoryBound(to: sockaddr.self) else { return false }
            return bind(descriptor, address, length) == 0 && listen(descriptor, 128) == 0
                && getsockname(descriptor, address, &length) == 0
        }
        guard ipv6 ? withUnsafeMutableBytes(of: &v6, listens) : withUnsafeMutableBytes(of: &v4, listens)
        else { throw SystemError("listen on port \(port)") }
        self.port = Int(in_port_t(bigEndian: ipv6 ? v6.sin6_port : v4.sin_port))
    }

    /// Nil if no client comes in time.
    package func nextConnection(timeout: Duration) -> Connection? {
        guard waitUntilReadable(handle.number, timeout: timeout) else { return nil }
        let descriptor = uninterrupted { accept(handle.number, nil, nil) }
        return descriptor < 0 ? nil : Connection(descriptor)
    }

    package func stop() { shutdown(handle.number, Int32(SHUT_RDWR)) }
}

package final class Connection: Sendable {
    private let handle: Handle

    fileprivate init(_ descriptor: Int32) {
        handle = Handle(descriptor)
        turnOn(TCP_NODELAY, level: Int32(IPPROTO_TCP), for: descriptor)
    }

    /// Nil once the peer has closed, or stays silent for `timeout`.
    package func receive(timeout: Duration) -> [UInt8]? {
        guard waitUntilReadable(handle.number, timeout: timeout) else { return nil }
        return readSome(handle.number).flatMap { $0.isEmpty ? nil : $0 }
    }

    /// False if the peer has gone.
    @discardableResult
    package func transmit(_ bytes: [UInt8]) -> Bool {
        writeAll(bytes) { send(handle.number, $0, $1, Int32(MSG_NOSIGNAL)) }
    }

    package func stop() { shutdown(handle.number, Int32(SHUT_RDWR)) }
}

private func turnOn(_ option: Int32, level: Int32, for descriptor: Int32) {
    var on: Int32 = 1
    setsockopt(descriptor, level, option, &on, socklen_t(MemoryLayout<Int32>.size))
}
