import SocialSyncSupport

SignalWatch.ignoreWriteSignals()
SignalWatch.keepExitStatuses()
CurrentProcess.fitHeapsToMemoryLimit()
CurrentProcess.end(status: Program.run(Array(CommandLine.arguments.dropFirst())))
