#pragma once

#include "client_review.h"
#include "console.h"
#include "ledger.h"
#include "outputs.h"
#include "simulate.h"
#include "summary.h"
#include "trace.h"
#include "upload_progress.h"

namespace qs {

/// Watches a run for the command line, keeping no more than the outputs asked for need, and then
/// writes them.
class RunReport final : private EventSink
{
public:
    struct Protocol
    {
        QString name;
        QString description;
    };

    /// Other runs, to be printed beside this one.
    struct Beside
    {
        enum class Kind : std::uint8_t { Simulation, Alternatives };

        Kind kind = Kind::Simulation;
        QStringList headings; ///< This run's comes first.
        std::vector<Summary> summaries;
    };

    static QList<Option> options();
    /// Those of `options`, checked.
    static Outputs outputsOf(const QCommandLineParser &arguments, const QStringList &inputs);

    RunReport(const QCommandLineParser &arguments, Outputs outputs,
              std::shared_ptr<const Scenario> scenario, bool live);

    /// Takes the scenario as a program has changed it.
    void setScenario(std::shared_ptr<const Scenario> scenario);
    /// Makes the progress bar count bytes in place of jobs.
    void showBytes() { m_bytes.emplace(*m_scenario); }
    /// For the summary: what a real server was spoken to in.
    void setProtocol(const Protocol &protocol) { m_protocol = protocol; }
    void setBeside(Beside beside) { m_beside = std::move(beside); }
    void setFindings(std::vector<ClientFinding> findings) { m_findings = std::move(findings); }
    /// One line to standard error, clear of the progress bar.
    void note(const QString &line);

    std::vector<EventSink *> sinks();
    /// The same for a run that is told after its end, of which it prints nothing as it goes.
    std::vector<EventSink *> silentSinks();
    RunBounds bounds() const;
    /// Writes the files that can be written, and then the summary.
    Summary finish(const RunEnd &end);
    Json summaryAsJson(const Summary &summary) const;
    /// `ofRun`, unless a file was not written.
    Exit exitCode(Exit ofRun) const { return m_outputs.exitCode(ofRun); }

private:
    void record(const Event &event) override;
    void passOnOutput(const Printed &piece);
    void saveFiles(const RunEnd &end);
    Rows summaryAsRows(const Summary &summary) const;
    void printSummary(const Summary &summary) const;

    const QCommandLineParser &m_arguments;
    Outputs m_outputs;
    std::shared_ptr<const Scenario> m_scenario;
    Roster m_roster;
    Tally m_tally;
    std::optional<Ledger> m_ledger;
    std::optional<Trace> m_trace;
    std::optional<UploadProgress> m_bytes;
    std::optional<Protocol> m_protocol;
    std::optional<Beside> m_beside;
    std::optional<std::vector<ClientFinding>> m_findings;
    std::string m_printed; ///< The start of a line of a program's output.
    ProgressBar m_progress;
    bool m_live;
    bool m_printsReplies;
};

} // namespace qs
