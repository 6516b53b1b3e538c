#include "run_report.h"

#include "csv_export.h"
#include "explain.h"
#include "files.h"
#include "platform.h"
#include "summary_json.h"
#include "summary_text.h"

namespace qs {

QList<QCommandLineOption> RunReport::options()
{
    return {jsonOption(),
            flagOption("replies", Tr::tr("Print each job's reply on standard error as it ends.")),
            valueOption("jobs-csv", "FILE", Tr::tr("Write one row for each job.")),
            valueOption("attempts-csv", "FILE", Tr::tr("Write one row for each attempt."))};
}

RunReport::RunReport(const QCommandLineParser &arguments, std::shared_ptr<const Scenario> scenario)
    : m_arguments(arguments), m_scenario(std::move(scenario)), m_roster(*m_scenario),
      m_tally(m_roster), m_printsReplies(isSet(arguments, "replies"))
{
    for (const char *option : {"jobs-csv", "attempts-csv"}) {
        if (isSet(arguments, option)) {
            checkWritable(valueOf(arguments, option));
            m_ledger.emplace();
        }
    }
    if (m_printsReplies)
        m_trace.emplace(m_scenario);
}

std::vector<EventSink *> RunReport::sinks()
{
    std::vector<EventSink *> sinks{&m_tally};
    if (m_ledger)
        sinks.push_back(&*m_ledger);
    if (m_trace)
        sinks.push_back(&*m_trace);
    if (m_printsReplies || m_progress.isShown())
        sinks.push_back(this);
    return sinks;
}

RunBounds RunReport::bounds() const
{
    return {m_trace ? kMaxTraceEvents : kMaxEvents, &platform::interruptFlag()};
}

void RunReport::record(const Event &event)
{
    if (event.kind != EventKind::JobMoved || !hasEnded(event.phase()))
        return;
    if (m_printsReplies && m_trace) {
        m_progress.erase();
        printNote(QStringLiteral("%1  %2")
                      .arg(formatClock(event.at), 8)
                      .arg(replyLine(jobState(*m_trace, event.job(), event.at, m_trace->size()))));
    }
    if (m_progress.isDue()) {
        const auto jobs = static_cast<std::int64_t>(m_roster.size());
        m_progress.draw(
            static_cast<double>(m_tally.ended()) / static_cast<double>(jobs),
            Tr::tr("%1 of %2 jobs").arg(formatCount(m_tally.ended()), formatCount(jobs)));
    }
}

Summary RunReport::finish(const RunEnd &end)
{
    m_progress.erase();
    if (end.hitBound())
        throw InputError(endReasonText(end.reason));

    if (m_ledger && isSet(m_arguments, "jobs-csv")) {
        saveFile(valueOf(m_arguments, "jobs-csv"),
                 [&](QIODevice &device) { writeJobsCsv(device, *m_ledger, m_roster); });
    }
    if (m_ledger && isSet(m_arguments, "attempts-csv")) {
        saveFile(valueOf(m_arguments, "attempts-csv"),
                 [&](QIODevice &device) { writeAttemptsCsv(device, *m_ledger); });
    }

    Summary summary = m_tally.summary(end);
    if (isSet(m_arguments, "json")) {
        printJson(summaryToJson(summary));
        return summary;
    }
    Rows rows;
    if (!m_scenario->name.empty())
        rows.append({QString::fromStdString(m_scenario->name)});
    for (const auto &[label, value] : summaryRows(summary))
        rows.append({label, value});
    printResult(tabulate(rows));
    return summary;
}

} // namespace qs
