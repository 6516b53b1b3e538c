#include "run_report.h"

#include "csv_export.h"
#include "doubts.h"
#include "explain.h"
#include "files.h"
#include "har_export.h"
#include "names.h"
#include "platform.h"
#include "recording.h"
#include "summary_json.h"
#include "summary_text.h"
#include "trace_export.h"

namespace qs {

namespace {

/// A heading that lists several settings takes a row for each, which keeps its column narrow.
Rows headingRows(const QStringList &headings)
{
    Rows rows;
    for (qsizetype column = 0; column < headings.size(); ++column) {
        const QStringList parts = headings[column].split(Tr::tr(", "));
        rows.resize(std::max(rows.size(), parts.size()), QStringList(headings.size() + 1));
        for (qsizetype row = 0; row < parts.size(); ++row)
            rows[row][column + 1] = parts[row];
    }
    return rows;
}

} // namespace

QList<Option> RunReport::options()
{
    return {jsonOption(),
            flagOption("replies", Tr::tr("Print each job's reply on standard error as it ends.")),
            valueOption("jobs-csv", "FILE", Tr::tr("Write one row for each job.")),
            valueOption("attempts-csv", "FILE", Tr::tr("Write one row for each attempt.")),
            valueOption("record", "FILE", Tr::tr("Write a recording, which the window replays.")),
            valueOption("har", "FILE", Tr::tr("Write the attempts as HAR 1.2.")),
            valueOption("trace", "FILE", Tr::tr("Write Trace Event JSON, for Perfetto.")),
            Outputs::forceOption()};
}

Outputs RunReport::outputsOf(const QCommandLineParser &arguments, const QStringList &inputs)
{
    return {arguments,
            {{"jobs-csv", FileFormat::Csv},
             {"attempts-csv", FileFormat::Csv},
             {"har", FileFormat::Har},
             {"record", FileFormat::Recording},
             {"trace", FileFormat::TraceEvents}},
            inputs};
}

RunReport::RunReport(const QCommandLineParser &arguments, Outputs outputs,
                     std::shared_ptr<const Scenario> scenario, bool live)
    : m_arguments(arguments), m_outputs(std::move(outputs)), m_scenario(std::move(scenario)),
      m_roster(*m_scenario), m_tally(m_roster), m_live(live),
      m_printsReplies(isSet(arguments, "replies"))
{
    const auto writesAny = [&](std::initializer_list<const char *> options) {
        return std::ranges::any_of(options,
                                   [&](const char *option) { return isSet(arguments, option); });
    };
    if (writesAny({"jobs-csv", "attempts-csv", "har"}))
        m_ledger.emplace();
    if (writesAny({"record", "trace"}) || m_printsReplies)
        m_trace.emplace(m_scenario);
}

void RunReport::setScenario(std::shared_ptr<const Scenario> scenario)
{
    m_scenario = std::move(scenario);
    m_roster = Roster(*m_scenario);
    if (m_trace)
        m_trace->setScenario(m_scenario);
}

std::vector<EventSink *> RunReport::silentSinks()
{
    std::vector<EventSink *> sinks{&m_tally};
    if (m_ledger)
        sinks.push_back(&*m_ledger);
    if (m_trace)
        sinks.push_back(&*m_trace);
    return sinks;
}

std::vector<EventSink *> RunReport::sinks()
{
    std::vector<EventSink *> sinks = silentSinks();
    if (m_printsReplies || m_progress.isShown() || m_scenario->program)
        sinks.push_back(this);
    return sinks;
}

RunBounds RunReport::bounds() const
{
    return {m_trace ? kMaxTraceEvents : kMaxEvents,
            [&flag = platform::interruptFlag()] { return flag.load(); }};
}

void RunReport::note(const QString &line)
{
    m_progress.erase();
    printNote(line);
}

// To standard error, since standard output has the result.
void RunReport::passOnOutput(const Printed &piece)
{
    piece.appendTo(m_printed);
    if (m_printed.find('\n', m_printed.size() - piece.size) == std::string::npos)
        return;
    for (std::size_t end = 0; (end = m_printed.find('\n')) != std::string::npos;
         m_printed.erase(0, end + 1))
        note(QString::fromUtf8(m_printed.data(), static_cast<qsizetype>(end)));
}

void RunReport::record(const Event &event)
{
    if (const auto piece = event.as<Printed>())
        passOnOutput(*piece);
    if (m_bytes) {
        m_bytes->record(event);
        if (m_progress.isDue())
            m_progress.draw(m_bytes->fraction(), m_bytes->text(event.at));
    }
    if (const auto move = event.as<JobMoved>(); !move || !hasEnded(move->phase))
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

void RunReport::saveFiles(const RunEnd &end)
{
    if (end.reason == EndReason::Interrupted)
        m_outputs.markAsPartial();
    if (m_ledger) {
        m_outputs.write("jobs-csv",
                        [&](QIODevice &file) { writeJobsCsv(file, *m_ledger, m_roster); });
        m_outputs.write("attempts-csv",
                        [&](QIODevice &file) { writeAttemptsCsv(file, *m_ledger, m_roster); });
        m_outputs.write("har",
                        [&](QIODevice &file) { writeHar(file, *m_ledger, m_roster, end.at); });
    }
    if (m_trace) {
        m_outputs.write("record",
                        [&](QIODevice &file) { writeRecording(file, *m_trace, end, m_live); });
        m_outputs.write("trace",
                        [&](QIODevice &file) { writeTraceEvents(file, *m_trace, end.at); });
    }
}

Summary RunReport::finish(const RunEnd &end)
{
    m_progress.erase();
    if (!m_printed.empty())
        note(QString::fromStdString(m_printed));
    // Real files may have gone, and so are accounted for whatever ended the run.
    if (end.hitBound() && !m_bytes)
        throw InputError(boundText(end, *m_scenario));
    saveFiles(end);
    Summary summary = m_tally.summary(end);
    if (m_bytes)
        summary.requests = summary.requests.value_or(0);
    printSummary(summary);
    if (end.hitBound())
        throw InputError(endReasonText(end.reason));
    return summary;
}

Json RunReport::summaryAsJson(const Summary &summary) const
{
    Json json = summaryToJson(summary);
    if (m_beside && m_beside->kind == Beside::Kind::Simulation) {
        json["predicted"] = summaryToJson(m_beside->summaries.front());
    } else if (m_beside) {
        json["variants"] = Json::array({json});
        for (const Summary &other : m_beside->summaries)
            json["variants"].push_back(summaryToJson(other));
    }
    if (m_protocol)
        json["protocol"] = m_protocol->name.toStdString();
    if (m_findings) {
        json["findings"] = Json::array();
        for (const ClientFinding &finding : *m_findings) {
            json["findings"].push_back({{"kind", finding.kindName()},
                                        {"text", finding.text.toStdString()},
                                        {"at_ms", jsonMs(finding.at)},
                                        {"job", number(finding.job)}});
        }
    }
    if (const QStringList doubts = doubtsAbout(*m_scenario); !doubts.isEmpty())
        json["doubts"] = jsonTexts(doubts);
    return json;
}

Rows RunReport::summaryAsRows(const Summary &summary) const
{
    Rows rows;
    if (!m_scenario->name.empty())
        rows.append({QString::fromStdString(m_scenario->name)});
    if (m_beside) {
        std::vector<Summary> all = m_beside->summaries;
        all.insert(all.begin(), summary);
        rows << headingRows(m_beside->headings) << summariesSideBySide(all);
    } else {
        for (const auto &[label, value] : summaryRows(summary))
            rows.append({label, value});
    }
    if (m_protocol)
        rows.append({Tr::tr("Protocol"), m_protocol->description});
    if (m_findings) {
        rows.append({Tr::tr("Findings"),
                     m_findings->empty() ? Tr::tr("none") : formatCount(std::ssize(*m_findings))});
        for (const ClientFinding &finding : *m_findings) {
            rows.append({Tr::tr("  %1 at %2, %3: %4")
                             .arg(QLatin1String(finding.kindName()), formatTime(finding.at),
                                  jobLabel(m_roster, finding.job), finding.text)});
        }
    }
    for (const QString &doubt : doubtsAbout(*m_scenario))
        rows.append({doubt});
    return rows;
}

void RunReport::printSummary(const Summary &summary) const
{
    isSet(m_arguments, "json") ? printJson(summaryAsJson(summary))
                               : printResult(tabulate(summaryAsRows(summary)));
}

} // namespace qs
