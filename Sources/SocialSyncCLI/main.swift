import SocialSyncSupport

SignalWatch.ignoreWriteSignals()
SignalWatch.keepExitStatuses()
CurrentProcess.end(status: Program.run(Array(CommandLine.arguments.dropFirst())))
