#include "hedges.h"

namespace qs {

[[gnu::noinline]] void Hedges::noteFirst(Time now, AttemptId id)
{
    if (!m_jobs.contains(id.job))
        m_jobs.add(id.job, {});
    Job &job = stateOf(id.job);
    job.first = id.attempt;
    job.inFlight = 1;
    plan(now, id.job);
}

bool Hedges::isHedge(AttemptId id) const
{
    const Job *job = m_jobs.find(id.job);
    return job != nullptr && job->first != id.attempt;
}

[[gnu::noinline]] bool Hedges::noteEnd(JobId job)
{
    Job *state = m_jobs.find(job);
    return state != nullptr && --state->inFlight > 0;
}

[[gnu::noinline]] void Hedges::forget(JobId job)
{
    m_jobs.erase(job);
}

Hedges::Job &Hedges::stateOf(JobId job)
{
    Job *state = m_jobs.find(job);
    assert(state != nullptr);
    return *state;
}

bool Hedges::isCurrent(AttemptId first) const
{
    const Job *job = m_jobs.find(first.job);
    return job != nullptr && job->first == first.attempt && job->inFlight > 0;
}

void Hedges::plan(Time now, JobId job)
{
    if (const Job &state = stateOf(job); state.hedgesUsed < m_settings.max)
        m_timers.push({now + m_settings.after, {job, state.first}});
}

Time Hedges::nextDue()
{
    m_timers.skipStale([this](const Due &due) { return isCurrent(due.first); });
    return qs::nextDue(m_timers);
}

void Hedges::useHedge(Time now, JobId job, bool started)
{
    Job &state = stateOf(job);
    ++state.hedgesUsed;
    state.inFlight += started ? 1 : 0;
    plan(now, job);
}

void Hedges::awaitConnection(JobId job, std::uint32_t host)
{
    m_waiting[host].push({job, stateOf(job).first});
}

[[gnu::noinline]] void Hedges::noteFreed(Time now, std::uint32_t host)
{
    const auto found = m_waiting.find(host);
    if (found == m_waiting.end())
        return;
    Fifo<AttemptId> &waiting = found->second;
    while (!waiting.empty() && !isCurrent(waiting.front()))
        waiting.pop();
    if (!waiting.empty()) {
        m_timers.push({now, waiting.front()});
        waiting.pop();
    }
}

} // namespace qs
