#include "connections.h"

namespace qs {

void Connections::addGroup(const std::string &host)
{
    const auto [entry, isNew] = m_hostByName.try_emplace(host, m_hosts.size());
    if (isNew)
        m_hosts.emplace_back();
    m_hostOfGroup.push_back(entry->second);
}

bool Connections::tryTake(JobId job)
{
    Host &host = m_hosts[hostOf(job)];
    if (host.inUse >= m_perHost)
        return false;
    ++host.inUse;
    return true;
}

void Connections::wait(Ticket ticket)
{
    m_hosts[hostOf(ticket.job)].line.push(ticket);
}

void Connections::release(JobId job)
{
    Host &host = m_hosts[hostOf(job)];
    --host.inUse;
    if (!host.line.empty())
        m_freed.push(hostOf(job));
}

JobId Connections::handOn()
{
    for (; !m_freed.empty(); m_freed.pop()) {
        Host &host = m_hosts[m_freed.front()];
        if (host.inUse < m_perHost && m_jobs.hasWaiting(host.line)) {
            const JobId job = host.line.front().job;
            host.line.pop();
            ++host.inUse;
            return job;
        }
    }
    return JobId::None;
}

} // namespace qs
