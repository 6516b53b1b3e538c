#pragma once

#include "event.h"
#include "ordered_queue.h"

namespace qs {

/// Names a job in one particular stay of one phase. Once the job has moved on, every queue entry
/// and timer that holds the ticket is stale, so nothing needs to be searched for and removed.
struct Ticket
{
    JobId job = JobId::None;
    std::uint32_t tick = 0;

    auto operator<=>(const Ticket &) const = default;
};

struct Timer
{
    Time at{};
    Ticket ticket;

    auto operator<=>(const Timer &) const = default;
};

/// The state of each job. Ten million of these must fit in memory.
struct Job
{
    std::uint32_t group = 0; ///< Among the workload's groups that have jobs.
    std::uint32_t tick = 0;
    std::uint32_t attempts = 0;
    std::uint16_t retriesUsed = 0;
    Phase phase = Phase::Pending;
    bool bystander : 1 = false;
    bool mayNotRetry : 1 = false;
    bool holdsUpLoop : 1 = false; ///< The next job of its closed loop waits for it to end.

    bool holdsSlot() const { return !bystander && needsSlot(phase); }
};

class JobTable
{
public:
    Job &operator[](JobId job) { return m_jobs[indexOf(job)]; }
    const Job &operator[](JobId job) const { return m_jobs[indexOf(job)]; }
    std::size_t size() const { return m_jobs.size(); }
    void add(std::size_t count, const Job &job) { m_jobs.insert(m_jobs.end(), count, job); }

    Ticket ticket(JobId job) const { return {job, (*this)[job].tick}; }
    bool isCurrent(Ticket ticket) const { return (*this)[ticket.job].tick == ticket.tick; }

    /// Drops stale timers, and returns when the first of the others is due.
    Time nextDue(OrderedQueue<Timer> &timers) const
    {
        timers.skipStale([this](const Timer &timer) { return isCurrent(timer.ticket); });
        return qs::nextDue(timers);
    }

    /// Drops stale tickets from the head of `queue`, and says whether a job is left in it.
    bool hasWaiting(Fifo<Ticket> &queue) const
    {
        while (!queue.empty() && !isCurrent(queue.front()))
            queue.pop();
        return !queue.empty();
    }

private:
    std::vector<Job> m_jobs;
};

} // namespace qs
