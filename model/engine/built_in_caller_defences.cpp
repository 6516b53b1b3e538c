#include "built_in_caller.h"

// The part of the built-in caller that obeys its breaker and sends hedged requests.

namespace qs {

bool BuiltInCaller::rejectAsBreakerOpen(Time now, JobId job)
{
    if (jobs()[job].bystander)
        return false;
    reject(now, job, Status::BreakerOpen);
    return true;
}

// After the queue has had its turn, so that a hedged request takes only what is to spare.
[[gnu::noinline]] void BuiltInCaller::startHedges(Time now)
{
    while (m_hedges->nextDue() <= now && rateAllows(now)) {
        const JobId job = m_hedges->takeDue();
        if (!isBreakerClosed() || jobs()[job].mayNotRetry
            || (m_budget && !m_budget->allowsRetry())) {
            m_hedges->useHedge(now, job, false);
        } else if (tryTakeConnection(job)) {
            spendToken(now);
            m_attempts.startHedge(now, m_workload.requestFor({job, ++jobs()[job].attempts}),
                                  after(now, m_client.timeout));
            m_hedges->useHedge(now, job, true);
        } else {
            m_hedges->awaitConnection(job, m_workload.hostOf(job));
        }
    }
}

[[gnu::noinline]] Time BuiltInCaller::nextHedgeAt(Time now)
{
    const Time due = m_hedges->nextDue();
    return rateAllows(now) ? due : std::max(due, m_rate->opensAt());
}

[[gnu::noinline]] void BuiltInCaller::abortAttempts(Time now, JobId job)
{
    for (const AttemptId id : m_attempts.inFlightUpTo({job, jobs()[job].attempts}))
        abortAttempt(now, id);
}

void BuiltInCaller::abortAttempt(Time now, AttemptId id)
{
    m_attempts.abort(id);
    const auto start = m_attempts.end(now, id, Status::Cancelled);
    if (m_breaker && start && !jobs()[id.job].bystander)
        m_breaker->noteEnd(now, start->order, Status::Cancelled);
    releaseConnection(now, id.job);
}

} // namespace qs
