#include "workload.h"

#include "roster.h"

#include <utility>

namespace qs {

Workload::Workload(const Scenario &scenario, EventFan &events)
    : m_seed(scenario.seed), m_gapDraws(m_seed, Purpose::Gap), m_clients(scenario.clients),
      m_scale(scenario.scale), m_events(events), m_handedOut(m_clients), m_jobsOfClients(m_clients)
{
    for (const JobGroup &group : scenario.jobs)
        enter(Time(), group);
}

void Workload::add(Time from, const JobGroup &group)
{
    // A copy, because the list of commands may grow and move during a live run.
    enter(from, m_addedGroups.emplace_back(group));
}

void Workload::enter(Time from, const JobGroup &group)
{
    if (group.count == 0)
        return;
    const std::size_t first = m_jobs.size();

    m_jobs.add(group.count,
               {.group = static_cast<std::uint32_t>(m_entries.size()), .bystander = group.bypass});
    m_entries.push_back(
        {{&group, first}, m_hosts.try_emplace(group.host, m_hosts.size()).first->second});
    m_inPhase.addPending(group.count);
    if (!group.thinkMs) {
        m_arrivals.push({from + group.at, {jobAt(first)}});
        return;
    }
    const std::size_t loops = std::min<std::size_t>(group.count, group.client ? 1 : m_clients);
    for (std::size_t loop = 0; loop < loops; ++loop)
        think(from + group.at, jobAt(first + loop));
}

void Workload::think(Time from, JobId job)
{
    const GroupOfJob &place = entryOf(job).place;
    const Draw draw(m_seed, number(job), 0, Purpose::Think);
    if (const auto &pause = place.group->thinkMs)
        m_arrivals.push({from + pause->sampleTime(draw, place.rankOf(job)), {job}});
}

[[gnu::noinline]] void Workload::continueLoop(Time now, JobId ended)
{
    m_jobs[ended].holdsUpLoop = false;
    const GroupOfJob &place = entryOf(ended).place;
    const JobId next = jobAt(indexOf(ended) + (place.group->client ? 1 : m_clients));
    if (std::cmp_less(place.rankOf(next), place.group->count))
        think(now, next);
}

const std::vector<JobId> &Workload::jobsOf(std::uint32_t client)
{
    for (; m_jobsListed < m_jobs.size(); ++m_jobsListed)
        m_jobsOfClients[clientOf(jobAt(m_jobsListed))].push_back(jobAt(m_jobsListed));
    return m_jobsOfClients[client];
}

std::vector<JobId> Workload::takeOpenJobs()
{
    std::vector<JobId> open;
    for (std::size_t index = m_openFrom; index < m_openTo; ++index) {
        if (isOpen(m_jobs[jobAt(index)].phase))
            open.push_back(jobAt(index));
    }
    m_openFrom = m_jobs.size();
    m_openTo = 0;
    return open;
}

std::uint32_t Workload::handOutArrival()
{
    const Timer arrival = m_arrivals.top();
    const std::uint32_t client = clientOf(takeNextArrival());
    m_handedOut[client].push(arrival);
    return client;
}

void Workload::announceJobs(Time now)
{
    m_events.record(now, JobsAdded{std::ssize(m_jobs)});
}

JobId Workload::takeNextArrival()
{
    const Timer arrival = m_arrivals.pop();
    const JobId job = arrival.ticket.job;
    const GroupOfJob &place = entryOf(job).place;
    const std::size_t rank = place.rankOf(job);
    if (place.group->thinkMs) {
        m_jobs[job].holdsUpLoop = true;
        if (hasEnded(m_jobs[job].phase))
            continueLoop(arrival.at, job);
    } else if (rank + 1 < static_cast<std::size_t>(place.group->count)) {
        const Time gap = place.group->gapMs.sampleTime({m_gapDraws, number(job), 0}, rank);
        m_arrivals.push({arrival.at + gap, {jobAt(indexOf(job) + 1)}});
    }
    return job;
}

std::int64_t Workload::bodyBytesOf(JobId job) const
{
    return bodyBytes(entryOf(job).place, job, m_seed, m_scale.size);
}

Request Workload::requestFor(AttemptId id) const
{
    const GroupOfJob &place = entryOf(id.job).place;
    Request request{id, place.rankOf(id.job), bodyBytesOf(id.job)};
    if (const auto &service = place.group->serviceMs) {
        request.service = service->sampleTime(
            {m_seed, number(id.job), id.attempt, Purpose::Service}, request.rank, m_scale.service);
    }
    if (std::int64_t{id.attempt} <= place.group->failFirst)
        request.status = Status::ServerError;
    return request;
}

} // namespace qs
