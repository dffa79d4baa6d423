import SocialSyncSupport

SignalWatch.ignoreWriteSignals()
CurrentProcess.end(status: Program.run(Array(CommandLine.arguments.dropFirst())))
