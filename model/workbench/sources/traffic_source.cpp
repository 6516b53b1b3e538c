#include "traffic_source.h"

#include "tr.h"

namespace qs {

TrafficSource::TrafficSource(Scenario scenario, LiveThread::Traffic traffic)
    : Source(std::move(scenario)), m_tally(trace().roster()),
      m_thread(m_scenario, std::move(traffic))
{
    m_afterLoans.setSingleShot(true);
    m_afterLoans.setInterval(std::chrono::milliseconds(10));
    connect(&m_afterLoans, &QTimer::timeout, this, &TrafficSource::takeNews);
    connect(&m_thread, &LiveThread::hasNews, this, &TrafficSource::takeNews, Qt::QueuedConnection);
}

// A copy of a long trace would hold up the window. Updates are buffered instead, and the traffic
// goes on.
std::shared_ptr<const Trace> TrafficSource::lendTrace() const
{
    ++*m_loans;
    return {m_run.trace.get(), [kept = m_run.trace, loans = m_loans](const Trace *) { --*loans; }};
}

bool TrafficSource::canObey() const
{
    return !summary() || summary()->end.reason == EndReason::Complete
           || summary()->end.reason == EndReason::Stalled;
}

void TrafficSource::obeyAll(const std::vector<Command> &commands)
{
    const auto longer = std::make_shared<Scenario>(scenario());
    for (const Command &command : commands)
        longer->insert(command);
    m_scenario = longer;
    m_commandsOnTheirWay += static_cast<int>(commands.size());
    m_thread.send(commands);
    emit changed();
}

QString TrafficSource::failureText(const QString &cause) const
{
    return Tr::tr("This run is simulated, because it cannot go live. %1").arg(cause);
}

void TrafficSource::record(const Event &event)
{
    m_run.trace->record(event);
    m_tally.record(event);
}

void TrafficSource::takeNews()
{
    if (*m_loans > 0) {
        m_afterLoans.start();
        return;
    }
    const LiveThread::News news = m_thread.takeNews();
    if (!news.failure.isEmpty()) {
        emit failed(news.failure);
        return;
    }

    m_commandsOnTheirWay -= news.commandsTaken;
    if (!news.obeyed.empty()) {
        const auto longer = std::make_shared<Scenario>(trace().scenario());
        for (const Command &command : news.obeyed)
            longer->insert(command);
        m_run.trace->setScenario(longer);
        m_run.summary.reset();
    }
    if (!news.jobs.empty())
        m_run.trace->addJobs(news.jobs);
    for (const Event &event : news.events)
        record(event);
    for (const Command &command : news.obeyed)
        noteObeyed(command);
    if (news.port)
        noteListening(*news.port);
    if (news.end)
        m_run.summary = m_tally.summary(*news.end);
    m_hasClock = m_hasClock || news.clock;
    m_isReady = m_isReady || news.clock || news.port;

    if (news.clock)
        emit clockSet(*news.clock);
    if (m_hasClock && !news.obeyed.empty())
        emit obeyed();
    if (news.clock || news.port || news.end || news.commandsTaken > 0)
        emit changed();
}

} // namespace qs
