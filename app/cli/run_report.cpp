#include "run_report.h"

#include "csv_export.h"
#include "explain.h"
#include "files.h"
#include "har_export.h"
#include "platform.h"
#include "recording.h"
#include "summary_json.h"
#include "summary_text.h"
#include "trace_export.h"

namespace qs {

QList<QCommandLineOption> RunReport::options()
{
    return {jsonOption(),
            flagOption("replies", Tr::tr("Print each job's reply on standard error as it ends.")),
            valueOption("jobs-csv", "FILE", Tr::tr("Write one row for each job.")),
            valueOption("attempts-csv", "FILE", Tr::tr("Write one row for each attempt.")),
            valueOption("record", "FILE", Tr::tr("Write a recording, which the window replays.")),
            valueOption("har", "FILE", Tr::tr("Write the attempts as HAR 1.2.")),
            valueOption("trace", "FILE", Tr::tr("Write Trace Event JSON, for Perfetto."))};
}

RunReport::RunReport(const QCommandLineParser &arguments, std::shared_ptr<const Scenario> scenario,
                     bool live)
    : m_arguments(arguments), m_scenario(std::move(scenario)), m_roster(*m_scenario),
      m_tally(m_roster), m_live(live), m_printsReplies(isSet(arguments, "replies"))
{
    const auto writesAny = [&](std::initializer_list<const char *> outputs) {
        bool any = false;
        for (const char *option : outputs) {
            if (isSet(arguments, option)) {
                checkWritable(valueOf(arguments, option));
                any = true;
            }
        }
        return any;
    };
    if (writesAny({"jobs-csv", "attempts-csv", "har"}))
        m_ledger.emplace();
    if (writesAny({"record", "trace"}) || m_printsReplies)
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

void RunReport::note(const QString &line)
{
    m_progress.erase();
    printNote(line);
}

void RunReport::record(const Event &event)
{
    if (m_bytes) {
        m_bytes->record(event);
        if (m_progress.isDue())
            m_progress.draw(m_bytes->fraction(), m_bytes->text(event.at));
    }
    if (event.kind != EventKind::JobMoved || !hasEnded(event.phase()))
        return;
    if (m_printsReplies && m_trace) {
        note(QStringLiteral("%1  %2")
                 .arg(formatClock(event.at), 8)
                 .arg(replyLine(m_roster,
                                jobState(*m_trace, event.job(), event.at, m_trace->size()))));
    }
    if (!m_bytes && m_progress.isDue()) {
        const auto jobs = static_cast<std::int64_t>(m_roster.size());
        m_progress.draw(
            static_cast<double>(m_tally.ended()) / static_cast<double>(jobs),
            Tr::tr("%1 of %2 jobs").arg(formatCount(m_tally.ended()), formatCount(jobs)));
    }
}

void RunReport::saveFiles(const RunEnd &end) const
{
    const auto save = [this](const char *option, const std::function<void(QIODevice &)> &write) {
        if (isSet(m_arguments, option))
            saveFile(valueOf(m_arguments, option), write);
    };
    if (m_ledger) {
        save("jobs-csv", [&](QIODevice &file) { writeJobsCsv(file, *m_ledger, m_roster); });
        save("attempts-csv", [&](QIODevice &file) { writeAttemptsCsv(file, *m_ledger); });
        save("har", [&](QIODevice &file) { writeHar(file, *m_ledger, m_roster); });
    }
    if (m_trace) {
        save("record", [&](QIODevice &file) { writeRecording(file, *m_trace, end, m_live); });
        save("trace", [&](QIODevice &file) { writeTraceEvents(file, *m_trace, end.at); });
    }
}

Summary RunReport::finish(const RunEnd &end)
{
    m_progress.erase();
    if (end.hitBound())
        throw InputError(endReasonText(end.reason));

    saveFiles(end);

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
