#include "traffic_source.h"

#include "tr.h"

namespace qs {

TrafficSource::TrafficSource(Scenario scenario, LiveThread::Traffic traffic)
    : Source(std::move(scenario)), m_tally(trace().roster()),
      m_thread(m_scenario, std::move(traffic))
{
    m_afterLoans.setSingleShot(true);
    m_afterLoans.setInterval(std::chrono::milliseconds(10));
    connect(&m_afterLoans, &QTimer::timeout, this, &TrafficSource::takeUpdates);
    connect(&m_thread, &LiveThread::hasUpdates, this, &TrafficSource::takeUpdates,
            Qt::QueuedConnection);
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

void TrafficSource::takeUpdates()
{
    if (*m_loans > 0) {
        m_afterLoans.start();
        return;
    }
    const LiveThread::Updates updates = m_thread.takeUpdates();
    if (!updates.failure.isEmpty()) {
        emit failed(updates.failure);
        return;
    }

    m_commandsOnTheirWay -= updates.commandsTaken;
    if (updates.scenario) {
        // It lacks the commands that have been obeyed since the start.
        const auto changed = std::make_shared<Scenario>(*updates.scenario);
        if (m_hasClock)
            changed->commands = trace().scenario().commands;
        m_run.trace->setScenario(changed);
    }
    if (!updates.obeyed.empty()) {
        const auto longer = std::make_shared<Scenario>(trace().scenario());
        for (const Command &command : updates.obeyed)
            longer->insert(command);
        m_run.trace->setScenario(longer);
        m_run.summary.reset();
    }
    if (!updates.jobs.empty())
        m_run.trace->addJobs(updates.jobs);
    for (const FileAnswer &answer : updates.fileAnswers)
        noteFileAnswer(answer);
    for (const Event &event : updates.events)
        record(event);
    for (const Command &command : updates.obeyed)
        noteObeyed(command);
    if (updates.port)
        noteListening(*updates.port);
    for (const QString &doubt : updates.doubts)
        noteDoubt(doubt);
    if (updates.end) {
        m_run.summary = m_tally.summary(*updates.end);
        noteEnded();
    }
    m_hasClock = m_hasClock || updates.clock;
    m_isReady = m_isReady || updates.clock || updates.port;

    if (updates.clock)
        emit clockSet(*updates.clock);
    if (m_hasClock && !updates.obeyed.empty())
        emit obeyed();
    if (updates.clock || updates.port || updates.end || updates.commandsTaken > 0)
        emit changed();
}

} // namespace qs
