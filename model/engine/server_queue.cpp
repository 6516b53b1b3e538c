#include "server_queue.h"

namespace qs {

void ServerQueue::join(Time now, std::uint64_t key, const ServerSettings &settings)
{
    if (empty())
        m_formedAt = now;
    m_waiting.emplace(key, true);
    m_byEntry.push_back(key);

    Time patience = settings.queueTimeout;
    if (const CodelSettings &codel = settings.codel; codel.isOn()) {
        const bool stands = size() > 1 && now - m_formedAt >= codel.interval;
        patience = std::min(patience, stands ? codel.target : codel.interval);
    }
    if (patience != kNever)
        m_deadlines.push({now + patience, key});
}

void ServerQueue::leave(std::uint64_t key)
{
    m_waiting.erase(key);
    while (!m_byEntry.empty() && !m_waiting.contains(m_byEntry.front()))
        m_byEntry.pop_front();
    while (!m_byEntry.empty() && !m_waiting.contains(m_byEntry.back()))
        m_byEntry.pop_back();
    m_deadlines.skipStale([this](const Deadline &first) { return m_waiting.contains(first.key); });
}

std::uint64_t ServerQueue::takeNext(Order order)
{
    const std::uint64_t key = order == Order::Fifo ? m_byEntry.front() : m_byEntry.back();
    leave(key);
    return key;
}

std::uint64_t ServerQueue::takeOverdue()
{
    const std::uint64_t key = m_deadlines.top().key;
    leave(key);
    return key;
}

} // namespace qs
