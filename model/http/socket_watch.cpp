#include "socket_watch.h"

#include "bounds.h"

#include <algorithm>

namespace qs {

Status SocketHistory::judge(Time now, const platform::SocketCounts &counts, Time stallTimeout,
                            bool mindsFloods)
{
    if (counts.hasUnreadInput) {
        m_unreadSince =
            *counts.hasUnreadInput ? std::optional(m_unreadSince.value_or(now)) : std::nullopt;
        return mindsFloods && now - m_unreadSince.value_or(now) >= kLongestInput
                   ? Status::Unconfirmed
                   : Status::None;
    }
    if (counts.read != m_last.read) {
        m_deliveredWhenRead = m_last.delivered;
        m_drainedBytes = 0;
        m_drainTime = {};
    } else if (counts.delivered != m_last.delivered && m_last.written > m_last.delivered) {
        m_drainedBytes += counts.delivered - m_last.delivered;
        m_drainTime += now - m_movedAt;
    }
    if (counts.id != m_last.id || counts.written != m_last.written
        || counts.delivered != m_last.delivered) {
        m_movedAt = now;
        m_readWhenWritten = counts.read;
    }
    m_last = counts;

    if (mindsFloods && counts.read - m_readWhenWritten > kMaxInputBytes)
        return Status::Unconfirmed;
    const Time allowance = timeToReadBuffer() / kMaxTimeoutsAllowed < stallTimeout
                               ? timeToReadBuffer()
                               : stallTimeout * kMaxTimeoutsAllowed;
    return now - m_movedAt - allowance >= stallTimeout ? Status::Stalled : Status::None;
}

// What has been delivered may still lie in the server's own buffer, which is read out of our sight.
Time SocketHistory::timeToReadBuffer() const
{
    constexpr std::int64_t kLargestBuffer = std::int64_t{6} * 1024 * 1024; // Linux's default.
    if (m_drainedBytes == 0)
        return {};
    const std::int64_t held = std::min(m_last.delivered - m_deliveredWhenRead, kLargestBuffer);
    return fromMs(std::min(toMs(m_drainTime) * static_cast<double>(held)
                               / static_cast<double>(m_drainedBytes),
                           kMaxMs));
}

SocketWatch::SocketWatch(Time stallTimeout, bool cutsFloods)
    : m_stallTimeout(stallTimeout), m_cutsFloods(cutsFloods),
      m_interval(std::clamp<Time>(stallTimeout / 4, std::chrono::milliseconds(5),
                                  std::chrono::milliseconds(100))),
      m_thread([this] { run(); })
{}

SocketWatch::~SocketWatch()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
    }
    m_stopAsked.notify_one();
    m_thread.join();
}

void SocketWatch::addPort(std::uint16_t port)
{
    const std::scoped_lock lock(m_mutex);
    m_ports.insert(port);
}

bool SocketWatch::seesLiveConnection() const
{
    const std::scoped_lock lock(m_mutex);
    return m_seesLiveConnection;
}

bool SocketWatch::hasJustCut(Status reason) const
{
    const std::scoped_lock lock(m_mutex);
    const auto cut = m_lastCuts.find(reason);
    return cut != m_lastCuts.end() && Clock::now() - cut->second < std::chrono::seconds(2);
}

void SocketWatch::run()
{
    Time watched{};
    Clock::time_point before = Clock::now();
    std::unique_lock lock(m_mutex);
    while (!m_stopAsked.wait_for(lock, m_interval, [this] { return m_stopping; })) {
        // Time in which the process was suspended is no fault of the server's.
        const Clock::time_point now = Clock::now();
        watched += std::min(std::chrono::duration_cast<Time>(now - before), 2 * m_interval);
        before = now;
        const std::set<std::uint16_t> ports = m_ports;
        lock.unlock();
        look(watched, ports);
        lock.lock();
    }
}

void SocketWatch::look(Time now, const std::set<std::uint16_t> &ports)
{
    std::map<std::uint64_t, SocketHistory> live;
    bool seesCounts = false;
    platform::visitConnections(
        [&](std::uint16_t port) { return port != 0 && ports.contains(port); },
        [&](const platform::SocketCounts &counts, const platform::SocketHandle &socket) {
            SocketHistory &history = m_histories[counts.id];
            const Status fault = history.judge(now, counts, m_stallTimeout, m_cutsFloods);
            if (fault == Status::None) {
                live.emplace(counts.id, history);
                seesCounts = !counts.hasUnreadInput.has_value();
                return;
            }
            const std::scoped_lock lock(m_mutex);
            m_lastCuts[fault] = Clock::now();
            socket.cut();
        });
    m_histories = std::move(live);
    const std::scoped_lock lock(m_mutex);
    m_seesLiveConnection = seesCounts;
}

} // namespace qs
