#include "watch_session.h"

#include "client_environment.h"
#include "format.h"
#include "names.h"
#include "platform.h"
#include "run_report.h"
#include "watch_scenario.h"

#include <QDeadlineTimer>
#include <QEventLoop>

namespace qs {
namespace {

using namespace std::chrono_literals;

void serveUntil(const std::function<bool()> &isOver,
                QDeadlineTimer deadline = QDeadlineTimer::Forever)
{
    QEventLoop loop;
    QTimer poll;
    poll.callOnTimeout([&] {
        if (isOver() || deadline.hasExpired())
            loop.quit();
    });
    poll.start(25ms);
    loop.exec();
}

} // namespace

WatchSession::WatchSession(const QCommandLineParser &arguments, Scenario scenario,
                           const WatchOptions &options)
    : m_arguments(arguments), m_scenario(std::move(scenario)),
      m_printsReplies(isSet(arguments, "replies")), m_server(m_scenario, *this, options)
{
    record({Time(), LimitSet{kUnlimited}});
    QObject::connect(&m_server, &WatchedServer::requested,
                     [this](const JobGroup &job) { m_log.addJob(job); });
    QObject::connect(&m_server, &WatchedServer::doubted, [this](const QString &doubt) {
        m_doubts << doubt;
        printNote(doubt);
    });
}

void WatchSession::record(const Event &event)
{
    m_log.record(event);
    m_review.record(event);
    if (const auto end = event.as<AttemptEnded>(); end && m_printsReplies) {
        printNote(QStringLiteral("%1  %2, %3")
                      .arg(formatClock(event.at), 8)
                      .arg(statusName(end->status),
                           printable(QString::fromStdString(m_log.job(end->job).name))));
    }
}

void WatchSession::serveUntilInterrupted()
{
    serveUntil(platform::wasInterrupted);
    platform::forgetInterrupt();
}

void WatchSession::startCommand(const QStringList &command, const QUrl &url)
{
    using Channels = platform::ChildProcess::Channels;
    if (!m_process.start(
            {command.first(), command.mid(1).replaceInStrings(u"{url}", url.toString()),
             environmentOfClient(url),
             isSet(m_arguments, "json") ? Channels::SharedWithoutOutput : Channels::Shared})) {
        throw InputError(
            Tr::tr("\"%1\" cannot be started: %2").arg(command.first(), m_process.startError()));
    }
}

QString WatchSession::serveCommand()
{
    serveUntil([&] { return !m_process.isRunning() || platform::wasInterrupted(); });
    if (m_process.isRunning()) {
        m_process.interrupt();
        serveUntil([&] { return !m_process.isRunning(); }, QDeadlineTimer(2s));
    }
    m_process.kill();
    // Its connections have closed with it, which takes a moment to show.
    if (!m_server.isIdle())
        serveUntil([this] { return m_server.isIdle(); }, QDeadlineTimer(200ms));
    if (m_process.hasCrashed())
        return Tr::tr("The command was ended by a signal.");
    return m_process.exitCode() == 0
               ? QString()
               : Tr::tr("The command failed, with exit code %1.").arg(m_process.exitCode());
}

void WatchSession::noteFailedJobs() const
{
    constexpr int kMostNamed = 5;
    const Ledger &ledger = m_review.ledger();
    int named = 0;
    for (std::size_t index = 0; index < ledger.jobs().size() && named < kMostNamed; ++index) {
        if (const JobRow &job = ledger.jobs()[index]; job.phase == Phase::Failed) {
            ++named;
            printNote(Tr::tr("Job %1 failed: %2 %3, %4.")
                          .arg(QString::number(index + 1),
                               QString::fromStdString(ledger.methodOf(jobAt(index))),
                               printable(QString::fromStdString(m_log.job(jobAt(index)).name)),
                               statusName(job.status)));
        }
    }
}

WatchSession::Result WatchSession::report(const Outputs &outputs)
{
    RunEnd end = m_server.finish();
    if (platform::wasInterrupted())
        end.reason = EndReason::Interrupted;
    noteFailedJobs();
    m_scenario.jobs = m_log.takeJobs();
    noteDoubtsOfWatch(m_scenario, m_doubts + m_review.doubts(), end.at);
    RunReport report(m_arguments, outputs, std::make_shared<Scenario>(m_scenario), true);
    report.setFindings(m_review.findings());
    EventFan sinks(report.silentSinks());
    m_log.passOn(sinks);
    return {report.summaryAsJson(report.finish(end)), report.exitCode(Exit::Ran)};
}

} // namespace qs
