#pragma once

#include "job_table.h"
#include "scenario.h"

namespace qs {

/// The order of the client's queue. A job leaves it by changing phase, which makes its ticket
/// stale; so each query may only be made while some job is queued.
class JobQueue
{
public:
    JobQueue(const JobTable &jobs, const QueueSettings &settings)
        : m_jobs(jobs), m_settings(settings)
    {}

    void push(Ticket ticket, int priority)
    {
        const std::uint32_t order = m_settings.order == Order::Fifo ? ticket.tick : ~ticket.tick;
        m_entries.push({-std::int64_t{priority} << 32U | order, ticket});
        if (m_settings.max != kUnlimited)
            m_byEntry.push_back(ticket);
    }

    /// The caller must move the job to another phase.
    JobId takeFirst()
    {
        m_entries.skipStale([this](const Entry &entry) { return m_jobs.isCurrent(entry.ticket); });
        return m_entries.pop().ticket.job;
    }

    /// Only for a queue with a `max`.
    JobId enteredLast()
    {
        while (!m_jobs.isCurrent(m_byEntry.back()))
            m_byEntry.pop_back();
        return m_byEntry.back().job;
    }

private:
    struct Entry
    {
        std::int64_t rank; ///< By priority, and then by order of entry.
        Ticket ticket;

        bool operator<(const Entry &other) const { return rank < other.rank; }
    };

    const JobTable &m_jobs;
    const QueueSettings &m_settings;
    OrderedQueue<Entry> m_entries;
    std::vector<Ticket> m_byEntry;
};

} // namespace qs
