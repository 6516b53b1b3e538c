#pragma once

#include "child_process.h"
#include "client_review.h"
#include "outputs.h"
#include "watch_log.h"
#include "watched_server.h"

namespace qs {

/// A watch on the command line: it serves until a command ends or Ctrl-C comes, and then reports.
class WatchSession final : private EventSink
{
public:
    struct Result
    {
        Json summary;
        Exit ofOutputs = Exit::Ran;
    };

    WatchSession(const QCommandLineParser &arguments, Scenario scenario,
                 const WatchOptions &options);

    WatchedServer &server() { return m_server; }
    void serveUntilInterrupted();
    /// Throws an `InputError`.
    void startCommand(const QStringList &command, const QUrl &url);
    /// Returns how the command failed, as a sentence; empty if it did not.
    QString serveCommand();
    /// Writes the outputs and prints the summary.
    Result report(const Outputs &outputs);

private:
    void record(const Event &event) override;
    void noteFailedJobs() const;

    const QCommandLineParser &m_arguments;
    Scenario m_scenario;
    bool m_printsReplies;
    WatchLog m_log;
    ClientReview m_review;
    QStringList m_doubts;
    WatchedServer m_server;
    platform::ChildProcess m_process;
};

} // namespace qs
