#include "summary_text.h"

#include "names.h"
namespace qs {
namespace {

QString statisticsText(const TimeStatistics &times)
{
    return Tr::tr("mean %1, p50 %2, p95 %3, p99 %4, max %5")
        .arg(formatTime(fromMs(times.meanMs)), formatTime(times.p50), formatTime(times.p95),
             formatTime(times.p99), formatTime(times.max));
}

QString countWithStatuses(std::int64_t all, const std::map<Status, std::int64_t> &statuses)
{
    QStringList parts;
    for (const auto &[status, count] : statuses)
        parts << (isHttp(status) ? Tr::tr("%1 got %2")
                                 : Tr::tr("%1 %2", "a count, and how they ended"))
                     .arg(formatCount(count), statusName(status));
    return parts.isEmpty() ? formatCount(all)
                           : Tr::tr("%1 (%2)").arg(formatCount(all), parts.join(Tr::tr(", ")));
}

QString attemptsText(const Summary &summary)
{
    return countWithStatuses(summary.attempts, summary.statuses);
}

QString serversText(const std::vector<ServerSummary> &servers)
{
    constexpr std::size_t kMaxListed = 8;
    const QString peak = formatCount(std::ranges::max(servers, {}, &ServerSummary::peak).peak);
    if (servers.size() > kMaxListed) {
        const auto [fewest, most] = std::ranges::minmax(servers, {}, &ServerSummary::requests);
        return Tr::tr("%1, with %2 to %3 requests each; at most %4 at once on one")
            .arg(formatCount(std::ssize(servers)), formatCount(fewest.requests),
                 formatCount(most.requests), peak);
    }
    QStringList counts;
    for (const ServerSummary &server : servers)
        counts << formatCount(server.requests);
    return Tr::tr("%1 requests; at most %2 at once on one").arg(counts.join(Tr::tr(" + ")), peak);
}

} // namespace

QString outcomesText(const Summary &summary)
{
    QStringList parts{Tr::tr("%1 ok").arg(formatCount(summary.ok))};
    for (const auto &[count, form] : {std::pair(summary.failed, Tr::tr("%1 failed")),
                                      {summary.rejected, Tr::tr("%1 rejected")},
                                      {summary.cancelled, Tr::tr("%1 cancelled")},
                                      {summary.unfinished(), Tr::tr("%1 unfinished")}}) {
        if (count > 0)
            parts << form.arg(formatCount(count));
    }
    return parts.join(Tr::tr(", "));
}

QString endReasonText(EndReason reason)
{
    switch (reason) {
    case EndReason::Stalled:
        return Tr::tr("The run has stalled.");
    case EndReason::StopTime:
        return Tr::tr("The run reached its stop time.");
    case EndReason::Interrupted:
        return Tr::tr("The run was interrupted.");
    case EndReason::TooManyEvents:
        return Tr::tr("The run exceeded the limit on events: %1, or %2 if every event is kept, as "
                      "in the window. Use fewer jobs or retries, or an earlier stop_ms.")
            .arg(formatCount(kMaxEvents), formatCount(kMaxTraceEvents));
    case EndReason::TooManyConnections:
        return Tr::tr("The run needs more connections at once than a live run supports: %1, or "
                      "fewer if ulimit -n is low. Set client.limit or "
                      "network.connections, or simulate it.")
            .arg(formatCount(kMaxLiveConnections));
    case EndReason::TooLong:
        return Tr::tr("The run would go on for more than %1 years, which is the longest that can "
                      "be simulated. Use "
                      "shorter times, a faster uplink or fewer jobs, or set stop_ms.")
            .arg(formatCount(kMaxRunTime / std::chrono::years(1)));
    case EndReason::PoolKeepsFailing:
        return Tr::tr("The pool never gets an object to lend: creation or validation fails every "
                      "time, and it would retry forever. Lower client.pool.create_error_rate "
                      "or invalid_rate, or let the jobs give up with client.queue.timeout_ms or "
                      "client.pool.stop_after_create_errors.");
    case EndReason::ProgramFailed:
        return Tr::tr("The program failed.");
    case EndReason::Complete:
        break;
    }
    return {};
}

QString failureText(const ProgramFailure &failure)
{
    const QString words = printable(QString::fromStdString(failure.words));
    return failure.line > 0 ? Tr::tr("line %1: %2").arg(QString::number(failure.line), words)
                            : words;
}

QString boundText(const RunEnd &end, const Scenario &scenario)
{
    if (end.reason != EndReason::ProgramFailed || !scenario.program)
        return endReasonText(end.reason);
    const Program &program = *scenario.program;
    QString place =
        printable(QString::fromStdString(program.path.empty() ? program.name : program.path));
    if (end.failure.line > 0)
        place += u':' + QString::number(end.failure.line);
    return Tr::tr("%1: %2").arg(place, printable(QString::fromStdString(end.failure.words)));
}

QString summarySentence(const Summary &summary)
{
    const QString reason = endReasonText(summary.end.reason);
    if (summary.end.reason == EndReason::ProgramFailed)
        return Tr::tr("The program failed at %1: %2")
            .arg(formatTime(summary.end.at), failureText(summary.end.failure));
    if (summary.end.hitBound())
        return reason;
    QStringList sentences{
        Tr::tr("%1 in %2: %3.")
            .arg(plural(summary.jobs, Tr::tr("1 job"), Tr::tr("%1 jobs")),
                 formatTime(reason.isEmpty() ? summary.makespan : summary.end.at),
                 outcomesText(summary)),
        Tr::tr("%1, at most %2 at once.")
            .arg(plural(summary.attempts, Tr::tr("1 attempt"), Tr::tr("%1 attempts")),
                 formatCount(summary.end.totals.peakInFlight))};
    if (!reason.isEmpty())
        sentences.prepend(reason);
    if (summary.bystander)
        sentences
            << Tr::tr("The slowest bystander took %1.").arg(formatTime(summary.bystander->max));
    else if (summary.latency && summary.reply)
        sentences << Tr::tr("95% of ok jobs get their reply within %1, and take at most %2 in "
                            "total, waits included.")
                         .arg(formatTime(summary.reply->p95), formatTime(summary.latency->p95));
    return sentences.join(u' ');
}

QList<std::pair<QString, QString>> summaryRows(const Summary &summary)
{
    const Totals &totals = summary.end.totals;
    QList<std::pair<QString, QString>> rows{
        {Tr::tr("Jobs"), Tr::tr("%1 (%2)").arg(formatCount(summary.jobs), outcomesText(summary))},
        {Tr::tr("Attempts"), attemptsText(summary)},
        {Tr::tr("Run time"), formatTime(summary.makespan)},
        {Tr::tr("Peaks"), Tr::tr("%1 in flight, %2 queued, %3 tasks, %4 on the server")
                              .arg(formatCount(totals.peakInFlight), formatCount(totals.peakQueued),
                                   formatCount(totals.peakTasks), formatCount(totals.serverPeak))}};
    // A real server's load is not known.
    if (summary.requests) {
        rows.last().second =
            Tr::tr("%1 in flight, %2 queued")
                .arg(formatCount(totals.peakInFlight), formatCount(totals.peakQueued));
        rows.insert(2, {Tr::tr("Requests sent"), formatCount(*summary.requests)});
    }
    if (summary.isOfWatch) {
        rows.last().second =
            Tr::tr("%1 in flight, %2 on the server")
                .arg(formatCount(totals.peakInFlight), formatCount(totals.serverPeak));
    }
    if (summary.injected)
        rows.insert(2, {Tr::tr("Injected faults"),
                        countWithStatuses(*summary.injected, summary.injectedStatuses)});
    for (const auto &[label, times] :
         {std::pair(Tr::tr("Wait"), summary.isOfWatch ? std::nullopt : summary.wait),
          {Tr::tr("Reply time of ok jobs"), summary.reply},
          {Tr::tr("Total time of ok jobs"), summary.latency},
          {Tr::tr("Bystanders"), summary.bystander}}) {
        if (times)
            rows.append({label, statisticsText(*times)});
    }
    if (!summary.servers.empty())
        rows.append({Tr::tr("Servers"), serversText(summary.servers)});
    if (totals.producerBlocked > Time())
        rows.append({Tr::tr("Producer blocked"), formatTime(totals.producerBlocked)});
    if (summary.bytesSent > 0)
        rows.append({Tr::tr("Sent"), formatBytes(summary.bytesSent)});
    if (!summary.isOfWatch)
        rows.append({Tr::tr("Final limit"), formatLimit(summary.finalLimit)});
    if (const auto &pool = summary.pool) {
        rows.append(
            {Tr::tr("Pool"), Tr::tr("%1 created, %2 failed to create, peak size %3")
                                 .arg(formatCount(pool->created), formatCount(pool->createErrors),
                                      formatCount(pool->peakSize))});
    }
    if (summary.end.reason != EndReason::Complete)
        rows.append({Tr::tr("Ended early"), endReasonText(summary.end.reason)});
    return rows;
}

QList<QStringList> summariesSideBySide(const std::vector<Summary> &summaries)
{
    QList<QStringList> rows;
    const auto addRow = [&](const QString &label, const auto &textOf) {
        QStringList row{label};
        for (const Summary &summary : summaries)
            row << textOf(summary);
        if (row.count(QString()) < std::ssize(summaries))
            rows << row;
    };
    const auto addTime = [&](const QString &label, std::optional<TimeStatistics> Summary::*times,
                             Time TimeStatistics::*figure) {
        addRow(label, [&](const Summary &run) {
            const std::optional<TimeStatistics> &known = run.*times;
            return known ? formatTime(*known.*figure) : QString();
        });
    };
    addRow(Tr::tr("Jobs"), outcomesText);
    addRow(Tr::tr("Attempts"), attemptsText);
    addRow(Tr::tr("Run time"), [](const Summary &run) { return formatTime(run.makespan); });
    addRow(Tr::tr("Most in flight"),
           [](const Summary &run) { return formatCount(run.end.totals.peakInFlight); });
    addTime(Tr::tr("p50 reply time"), &Summary::reply, &TimeStatistics::p50);
    addTime(Tr::tr("p95 reply time"), &Summary::reply, &TimeStatistics::p95);
    addTime(Tr::tr("p95 total time"), &Summary::latency, &TimeStatistics::p95);
    addTime(Tr::tr("Slowest bystander"), &Summary::bystander, &TimeStatistics::max);
    addRow(Tr::tr("Ended early"), [](const Summary &run) { return endReasonText(run.end.reason); });
    return rows;
}

} // namespace qs
