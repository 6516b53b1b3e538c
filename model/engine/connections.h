#pragma once

#include "job_table.h"

namespace qs {

/// A client's connections to each host, handed out first come, first served.
class Connections
{
public:
    Connections(const JobTable &jobs, int perHost) : m_jobs(jobs), m_perHost(perHost) {}

    bool tryTake(std::uint32_t host);
    /// After `tryTake` has failed.
    void wait(std::uint32_t host, Ticket ticket) { m_hosts[host].waiting.push(ticket); }
    void release(std::uint32_t host);
    bool hasFreed() const { return !m_freed.empty(); }
    /// Gives a freed connection to the job that has waited longest for it, if there is one.
    JobId handOn();

private:
    struct Host
    {
        int inUse = 0;
        Fifo<Ticket> waiting;
    };

    const JobTable &m_jobs;
    int m_perHost;
    std::vector<Host> m_hosts;
    Fifo<std::uint32_t> m_freed; ///< Hosts with a free connection, and jobs that wait for one.
};

} // namespace qs
