#include "hedges.h"

namespace qs {

void Hedges::noteFirst(Time now, AttemptId id)
{
    Job &job = m_jobs[number(id.job)];
    job.first = id.attempt;
    job.inFlight = 1;
    plan(now, id.job);
}

bool Hedges::isHedge(AttemptId id) const
{
    const auto found = m_jobs.find(number(id.job));
    return found != m_jobs.end() && found->second.first != id.attempt;
}

bool Hedges::noteEnd(JobId job)
{
    auto found = m_jobs.find(number(job));
    return found != m_jobs.end() && --found.value().inFlight > 0;
}

bool Hedges::isCurrent(AttemptId first) const
{
    const auto found = m_jobs.find(number(first.job));
    return found != m_jobs.end() && found->second.first == first.attempt
           && found->second.inFlight > 0;
}

void Hedges::plan(Time now, JobId job)
{
    if (const Job &state = m_jobs.at(number(job)); state.turnsUsed < m_settings.max)
        m_timers.push({now + m_settings.after, {job, state.first}});
}

Time Hedges::nextDue()
{
    m_timers.skipStale([this](const Turn &turn) { return isCurrent(turn.first); });
    return qs::nextDue(m_timers);
}

void Hedges::useTurn(Time now, JobId job, bool started)
{
    Job &state = m_jobs.at(number(job));
    ++state.turnsUsed;
    state.inFlight += started ? 1 : 0;
    plan(now, job);
}

void Hedges::awaitConnection(JobId job, std::uint32_t host)
{
    m_lines[host].push({job, m_jobs.at(number(job)).first});
}

void Hedges::noteFreed(Time now, std::uint32_t host)
{
    const auto found = m_lines.find(host);
    if (found == m_lines.end())
        return;
    Fifo<AttemptId> &line = found->second;
    while (!line.empty() && !isCurrent(line.front()))
        line.pop();
    if (!line.empty()) {
        m_timers.push({now, line.front()});
        line.pop();
    }
}

} // namespace qs
