#include "many_callers.h"

#include <utility>

namespace qs {

ManyCallers::ManyCallers(const CallerContext &context, const CallerMaker &makeCaller)
    : m_workload(context.workload), m_wakes(context.scenario.clients, Time(), kNever)
{
    CallerContext own = context;
    for (; std::cmp_less(own.client, context.scenario.clients); ++own.client)
        m_clients.push_back({makeCaller(own)});
}

Caller &ManyCallers::involve(std::uint32_t client)
{
    // Its round will read these, which in a large fleet have left the cache.
    __builtin_prefetch(&m_workload.arrivals(client));
    if (!std::exchange(m_clients[client].isInRound, true))
        m_inRound.push_back(client);
    return *m_clients[client].caller;
}

void ManyCallers::bodySent(Time now, AttemptId id)
{
    m_clients[m_workload.clientOf(id.job)].caller->bodySent(now, id);
}

void ManyCallers::attemptEnded(Time now, const Reply &reply, const AttemptStart &start)
{
    involve(m_workload.clientOf(reply.id.job)).attemptEnded(now, reply, start);
}

void ManyCallers::beginRound(Time now)
{
    while (m_wakes.least() <= now) {
        const std::uint32_t client = m_wakes.firstLeast();
        setWake(client, kNever);
        involve(client).beginRound(now);
    }
}

void ManyCallers::obey(Time now, const Action &action)
{
    const Command command{now, action};
    if (command.job() != JobId::None) {
        involve(m_workload.clientOf(command.job())).obey(now, action);
    } else if (command.as<CancelAll>() != nullptr) {
        for (const JobId job : m_workload.takeOpenJobs())
            involve(m_workload.clientOf(job)).obey(now, CancelJob{job});
    } else if (command.as<SetServer>() == nullptr) {
        for (std::uint32_t client = 0; client < m_clients.size(); ++client)
            involve(client).obey(now, action);
    }
}

Outlook ManyCallers::finishRound(Time now)
{
    while (m_workload.nextArrivalAt() <= now)
        involve(m_workload.handOutArrival());
    std::ranges::sort(m_inRound);
    for (const std::uint32_t index : m_inRound) {
        Client &client = m_clients[index];
        client.isInRound = false;
        const Outlook outlook = client.caller->finishRound(now);
        setWake(index, outlook.nextWake);
        count(client.outlook, -1);
        client.outlook = outlook;
        count(client.outlook, 1);
        if (m_halted > 0)
            break;
    }
    m_inRound.clear();

    const auto tasks = static_cast<int>(std::min<std::int64_t>(m_tasks, kUnlimited));
    m_totals.peakQueued = std::max(m_totals.peakQueued, m_queued);
    m_totals.peakTasks = std::max(m_totals.peakTasks, tasks);
    return {earliest(m_wakes.least(), m_workload.nextArrivalAt()),
            m_busy == 0 && !m_workload.expectsJobs(),
            m_tryingAgain > 0,
            m_halted > 0,
            m_queued,
            tasks};
}

void ManyCallers::setWake(std::uint32_t client, Time wake)
{
    if (std::exchange(m_clients[client].outlook.nextWake, wake) != wake)
        m_wakes.set(client, wake);
}

void ManyCallers::count(const Outlook &outlook, int sign)
{
    m_busy += outlook.isIdle ? 0 : sign;
    m_tryingAgain += outlook.mayTryAgain ? sign : 0;
    m_halted += outlook.hasHalted ? sign : 0;
    m_queued += sign * outlook.queued;
    m_tasks += std::int64_t{sign} * outlook.tasks;
}

Totals ManyCallers::totals(Time now) const
{
    Totals totals = m_totals;
    for (const Client &client : m_clients)
        totals.producerBlocked =
            std::max(totals.producerBlocked, client.caller->totals(now).producerBlocked);
    return totals;
}

EndReason ManyCallers::causeOfTooManyEvents() const
{
    for (const Client &client : m_clients) {
        if (const EndReason cause = client.caller->causeOfTooManyEvents();
            cause != EndReason::TooManyEvents)
            return cause;
    }
    return EndReason::TooManyEvents;
}

void ManyCallers::explainHalt(RunEnd &end) const
{
    const auto halted = std::ranges::find_if(
        m_clients, [](const Client &client) { return client.outlook.hasHalted; });
    halted->caller->explainHalt(end);
}

} // namespace qs
