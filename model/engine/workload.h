#pragma once

#include "job_table.h"
#include "messages.h"
#include "scenario.h"

#include <deque>
#include <unordered_map>

namespace qs {

/// The jobs of a run: when each arrives, what it asks of the server, and which phase it is in.
/// What becomes of a job once it has arrived is up to a `Caller`.
class Workload
{
public:
    /// Both must outlive it.
    Workload(const Scenario &scenario, EventFan &events);

    /// Its `at` counts from `from`.
    void add(Time from, const JobGroup &group);
    void announceJobs(Time now);

    JobTable &jobs() { return m_jobs; }
    const JobGroup &groupOf(JobId job) const { return *entryOf(job).place.group; }
    /// Hosts are numbered from 0, without gaps.
    std::uint32_t hostOf(JobId job) const { return entryOf(job).host; }
    std::int64_t bodyBytesOf(JobId job) const;
    Request requestFor(AttemptId id) const;
    bool hasPendingJobs() const { return m_inPhase[Phase::Pending] > 0; }
    bool hasEveryJobEnded() const
    {
        return !hasPendingJobs() && m_inPhase.ended() == std::ssize(m_jobs);
    }

    std::uint32_t clientOf(JobId job) const
    {
        return m_clients == 1 ? 0 : groupOf(job).clientOf(job, m_clients);
    }
    /// Those that exist now, in order.
    const std::vector<JobId> &jobsOf(std::uint32_t client);
    /// Every job that has arrived and not ended. The caller must end them all.
    std::vector<JobId> takeOpenJobs();

    bool expectsJobs() const { return nextArrivalAt() != kNever; }
    /// For any client; `kNever` while no job is to come.
    Time nextArrivalAt() const { return hasPendingJobs() ? nextDue(m_arrivals) : kNever; }
    /// Among several clients: puts the next job among the arrivals of its client, whom it returns.
    std::uint32_t handOutArrival();

    // What one client sees. A job that was cancelled before it came is still among its arrivals.
    const OrderedQueue<Timer> &arrivals(std::uint32_t client) const
    {
        return m_clients == 1 ? m_arrivals : m_handedOut[client];
    }
    Time nextArrivalAt(std::uint32_t client) const
    {
        return hasPendingJobs() ? nextDue(arrivals(client)) : kNever;
    }
    JobId takeArrival(std::uint32_t client)
    {
        return m_clients == 1 ? takeNextArrival() : m_handedOut[client].pop().ticket.job;
    }

    /// The one place where a job changes phase. Earlier tickets of the job become stale.
    Ticket move(Time now, const JobMoved &move)
    {
        Job &job = m_jobs[move.job];
        assert(move.phase != Phase::Pending);
        m_inPhase.move(job.phase, move.phase);
        if (isOpen(move.phase) && !isOpen(job.phase)) {
            m_openFrom = std::min(m_openFrom, indexOf(move.job));
            m_openTo = std::max(m_openTo, indexOf(move.job) + 1);
        }
        if (job.holdsUpLoop && hasEnded(move.phase))
            continueLoop(now, move.job);
        job.phase = move.phase;
        const Ticket ticket{move.job, job.tick = ++m_tick};
        m_events.record(now, move);
        return ticket;
    }

private:
    struct Entry
    {
        GroupOfJob place;
        std::uint32_t host = 0;
    };

    const Entry &entryOf(JobId job) const { return m_entries[m_jobs[job].group]; }
    void enter(Time from, const JobGroup &group);
    JobId takeNextArrival();
    void think(Time from, JobId job);
    void continueLoop(Time now, JobId ended);

    std::uint64_t m_seed;
    Draw::Stream m_gapDraws;
    std::uint32_t m_clients;
    ScaleSettings m_scale;
    EventFan &m_events;
    std::deque<JobGroup> m_addedGroups;
    std::vector<Entry> m_entries;
    std::unordered_map<std::string, std::uint32_t> m_hosts;
    JobTable m_jobs;
    OrderedQueue<Timer> m_arrivals; ///< The next of each group, or of each closed loop.
    std::vector<OrderedQueue<Timer>> m_handedOut;
    std::vector<std::vector<JobId>> m_jobsOfClients; ///< Only as far as they were asked for.
    std::size_t m_jobsListed = 0;
    // Every job that has arrived and not ended lies within these indexes.
    std::size_t m_openFrom = 0;
    std::size_t m_openTo = 0;
    PhaseCounts m_inPhase;
    std::uint32_t m_tick = 0;
};

} // namespace qs
