#pragma once

#include "job_table.h"

#include <string>
#include <unordered_map>

namespace qs {

/// The connections to each host, handed out first come, first served.
class Connections
{
public:
    Connections(const JobTable &jobs, int perHost) : m_jobs(jobs), m_perHost(perHost) {}

    /// Says which host the next group of jobs talks to.
    void addGroup(const std::string &host);

    bool tryTake(JobId job);
    void wait(Ticket ticket);
    void release(JobId job);
    bool hasFreed() const { return !m_freed.empty(); }
    /// Gives a freed connection to the job that has waited longest for it, if there is one.
    JobId handOn();

private:
    struct Host
    {
        int inUse = 0;
        Fifo<Ticket> line;
    };

    std::uint32_t hostOf(JobId job) const { return m_hostOfGroup[m_jobs[job].group]; }

    const JobTable &m_jobs;
    int m_perHost;
    std::unordered_map<std::string, std::uint32_t> m_hostByName;
    std::vector<std::uint32_t> m_hostOfGroup;
    std::vector<Host> m_hosts;
    Fifo<std::uint32_t> m_freed; ///< Hosts with both a free connection and a line.
};

} // namespace qs
