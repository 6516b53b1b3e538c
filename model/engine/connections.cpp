#include "connections.h"

namespace qs {

[[gnu::noinline]] bool Connections::tryTake(std::uint32_t host)
{
    if (host >= m_hosts.size())
        m_hosts.resize(host + 1);
    if (m_hosts[host].inUse >= m_perHost)
        return false;
    ++m_hosts[host].inUse;
    return true;
}

[[gnu::noinline]] void Connections::release(std::uint32_t host)
{
    assert(m_hosts[host].inUse > 0);
    --m_hosts[host].inUse;
    if (!m_hosts[host].waiting.empty())
        m_freed.push(host);
}

JobId Connections::handOn()
{
    for (; !m_freed.empty(); m_freed.pop()) {
        Host &host = m_hosts[m_freed.front()];
        if (host.inUse < m_perHost && m_jobs.hasWaiting(host.waiting)) {
            const JobId job = host.waiting.front().job;
            host.waiting.pop();
            ++host.inUse;
            return job;
        }
    }
    return JobId::None;
}

} // namespace qs
