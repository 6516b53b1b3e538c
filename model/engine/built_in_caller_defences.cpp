#include "built_in_caller.h"

// The part of the built-in caller that obeys its breaker and starts its hedges.

namespace qs {

bool BuiltInCaller::rejectAsBreakerOpen(Time now, JobId job)
{
    if (m_jobs[job].bystander)
        return false;
    endJob(now, job, Phase::Rejected, Status::BreakerOpen);
    return true;
}

// After the queue has had its turn, so that a hedged request takes only what is to spare.
void BuiltInCaller::startHedges(Time now)
{
    while (m_hedges->nextDue() <= now && m_rate.allows(now)) {
        const JobId job = m_hedges->takeDue();
        const std::uint32_t host = m_workload.hostOf(job);
        if (!m_breaker.isClosed() || m_jobs[job].mayNotRetry) {
            m_hedges->useTurn(now, job, false);
        } else if (m_connections.tryTake(host)) {
            spendToken(now);
            m_attempts.startHedge(now, m_workload.requestFor({job, ++m_jobs[job].attempts}),
                                  after(now, m_client.timeout));
            m_hedges->useTurn(now, job, true);
        } else {
            m_hedges->awaitConnection(job, host);
        }
    }
}

Time BuiltInCaller::nextHedgeAt(Time now)
{
    const Time due = m_hedges->nextDue();
    return m_rate.allows(now) ? due : std::max(due, m_rate.opensAt());
}

void BuiltInCaller::abortAttempts(Time now, JobId job)
{
    for (const AttemptId id : m_attempts.inFlightUpTo({job, m_jobs[job].attempts})) {
        m_attempts.abort(id);
        const auto start = m_attempts.end(now, id, Status::Cancelled);
        if (start && !m_jobs[job].bystander)
            m_breaker.noteEnd(now, start->order, Status::Cancelled);
        releaseConnection(now, job);
    }
}

} // namespace qs
