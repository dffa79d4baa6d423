import SocialSyncStore
import SocialSyncSupport

/// Where one stream stands at the end of a run.
struct StreamOutcome {
    var report: StreamReport
    var row: StreamRow
}

/// The bookkeeping at the end of a run: which errors are news, and the run's row in `runs`.
struct RunLog {
    let store: Store
    let start: Instant

    /// `outcomes` are of the streams that took part. The report has every stream that was selected.
    func close(_ plan: Plan, outcomes: [StreamOutcome], now: Instant) throws -> SyncReport {
        var unlisted = Dictionary(outcomes.map { ($0.report.name, $0) }) { first, _ in first }
        var all = plan.items.map { item in
            let row = item.row ?? StreamRow()
            let idle = StreamReport(account: item.account.name, stream: item.stream.name, row: row)
            let outcome = unlisted.isEmpty ? nil : unlisted.removeValue(forKey: idle.name)
            return outcome ?? StreamOutcome(report: idle, row: row)
        }
        // What is left are identities that ran only because another stream needed them.
        all += unlisted.sorted { $0.key < $1.key }.map(\.value)
        for index in all.indices where isNews(all[index]) {
            all[index].report.isNews = true
            all[index].row.reportedAt = start
            try store.save(all[index].row, account: all[index].report.account, stream: all[index].report.stream)
        }
        let report = SyncReport(streams: all.map(\.report))
        try addRun(report, end: now)
        return report
    }

    /// Cron mails whatever is printed, so an error that has not changed is told once a day.
    private func isNews(_ outcome: StreamOutcome) -> Bool {
        guard outcome.report.isUnhealthy else { return false }
        guard let reportedAt = outcome.row.reportedAt else { return true }
        return start - reportedAt >= .days(1) || reportedAt > start
    }

    private func addRun(_ report: SyncReport, end: Instant) throws {
        func total(_ figure: (StreamReport) -> Int) -> Int { report.streams.reduce(0) { $0 + figure($1) } }
        guard total(\.requests) > 0 else { return }
        try store.transaction {
            try store.addRun(
                from: start, to: end, requests: total(\.requests), added: total(\.added), removed: total(\.removed),
                failed: report.streams.count(where: \.isUnhealthy))
        }
    }
}
