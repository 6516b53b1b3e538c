#pragma once

#include "job_table.h"
#include "scenario.h"

namespace qs {

/// The order of the client's queue. A job leaves it by changing phase, which makes its ticket
/// stale; so each query may only be made while some job is queued.
class JobQueue
{
public:
    void push(Ticket ticket, int priority, const QueueSettings &settings)
    {
        const std::uint32_t order = settings.order == Order::Fifo ? ticket.tick : ~ticket.tick;
        m_entries.push({-std::int64_t{priority} << 32U | order, ticket});
        if (settings.max != kUnlimited)
            m_byEntry.push_back(ticket);
    }

    /// The caller must move the job to another phase.
    JobId takeFirst(const JobTable &jobs)
    {
        m_entries.skipStale([&](const Entry &entry) { return jobs.isCurrent(entry.ticket); });
        return m_entries.pop().ticket.job;
    }

    /// Only for a queue with a `max`.
    JobId enteredLast(const JobTable &jobs)
    {
        while (!jobs.isCurrent(m_byEntry.back()))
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

    OrderedQueue<Entry> m_entries;
    std::vector<Ticket> m_byEntry;
};

} // namespace qs
