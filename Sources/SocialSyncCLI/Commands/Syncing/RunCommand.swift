import SocialSync
import SocialSyncSupport

extension Command {
    static let service = Command(
        name: "run", summary: "keep syncing, for a service manager", usage: "[ACCOUNT[/STREAM]...]",
        argumentCount: 0...Int.max, options: [.maxTime, .maxRequests, .maxWait],
        details: """
            It sleeps until the next stream is due. The bounds apply to each pass. SIGHUP reads the config again, and \
            keeps the old one if the new is broken. SIGTERM or Ctrl-C stops after the pages in hand.
            """,
        examples: ["run", "run --shard 0/4", "run vinyl --json"], run: runService)
}

private func runService(_ invocation: Invocation) throws -> Int32 {
    let service = try Service(invocation)
    let watch = SignalWatch([.interrupt, .terminate, .hangUp]) { signal in
        if signal == .hangUp { service.reload() } else { service.stop(on: signal) }
    }
    defer { withExtendedLifetime(watch) {} }
    try service.serve()
    return 0
}
