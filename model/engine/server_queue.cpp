#include "server_queue.h"

namespace qs {

[[gnu::noinline]] void ServerQueue::join(Time now, Handle request, const ServerSettings &settings)
{
    if (m_size++ == 0)
        m_formedAt = now;
    m_byEntry.push_back(request);

    Time patience = settings.queueTimeout;
    if (const CodelSettings &codel = settings.codel; codel.isOn()) {
        const bool stands = size() > 1 && now - m_formedAt >= codel.interval;
        patience = std::min(patience, stands ? codel.target : codel.interval);
    }
    if (patience != kNever)
        m_deadlines.push({now + patience, m_requests[request].id, request});
}

[[gnu::noinline]] void ServerQueue::noteLeft()
{
    --m_size;
    while (!m_byEntry.empty() && !isWaiting(m_byEntry.front()))
        m_byEntry.pop_front();
    while (!m_byEntry.empty() && !isWaiting(m_byEntry.back()))
        m_byEntry.pop_back();
    m_deadlines.skipStale([this](const Deadline &first) { return isWaiting(first.request); });
}

bool ServerQueue::isWaiting(Handle request) const
{
    return m_requests.contains(request) && m_requests[request].state == RequestState::Queued;
}

} // namespace qs
