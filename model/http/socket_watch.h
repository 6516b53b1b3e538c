#pragma once

#include "sockets.h"
#include "status.h"
#include "timebase.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace qs {

/// Judges one connection by its counts, which it is handed from time to time.
class SocketHistory
{
public:
    /// More than Qt takes for an answer's headers, and than is read of its body.
    static constexpr std::int64_t kMaxInputBytes = std::int64_t{1024} * 1024;
    /// The longest that a slow reader gets for its own buffer, in stall timeouts.
    static constexpr int kMaxTimeoutsAllowed = 10;

    /// Without counts, input that never runs dry for this long is taken for a flood.
    static constexpr Time kLongestInput = std::chrono::seconds(5);

    /// `Stalled`, `Unconfirmed` for an answer without end, or `None` while all is well.
    Status judge(Time now, const platform::SocketCounts &counts, Time stallTimeout,
                 bool mindsFloods = true);

private:
    Time timeToReadBuffer() const;

    platform::SocketCounts m_last;
    Time m_movedAt{};
    std::optional<Time> m_unreadSince;
    std::int64_t m_readWhenWritten = 0;
    std::int64_t m_deliveredWhenRead = 0;
    // What the server took of bytes that had to wait for it, and in what time.
    std::int64_t m_drainedBytes = 0;
    Time m_drainTime{};
};

/// Watches a client's connections for what Qt does not show: that bytes in the system's buffers
/// are still leaving, or that an answer's headers have no end. It cuts a connection that has
/// stalled or floods, and Qt then fails the request that was on it.
///
/// It has its own thread, since Qt's never returns from headers that keep coming, and the run's
/// may be waiting for Qt's.
class SocketWatch
{
public:
    SocketWatch(Time stallTimeout, bool cutsFloods);
    ~SocketWatch();
    SocketWatch(const SocketWatch &) = delete;
    SocketWatch(SocketWatch &&) = delete;
    SocketWatch &operator=(const SocketWatch &) = delete;
    SocketWatch &operator=(SocketWatch &&) = delete;

    /// Every connection of this process to such a port is taken for one of the client's.
    void addPort(std::uint16_t port);
    Time interval() const { return m_interval; }
    /// Whether any connection has yet to stall. Never, on a system that does not tell.
    bool seesLiveConnection() const;
    /// Whether a connection was cut for this reason just now.
    bool hasJustCut(Status reason) const;

private:
    using Clock = std::chrono::steady_clock;

    void run();
    void look(Time now, const std::set<std::uint16_t> &ports);

    Time m_stallTimeout;
    bool m_cutsFloods;
    Time m_interval;
    std::map<std::uint64_t, SocketHistory> m_histories; ///< Only the thread uses it.

    mutable std::mutex m_mutex;
    std::condition_variable m_stopAsked;
    std::set<std::uint16_t> m_ports;
    std::map<Status, Clock::time_point> m_lastCuts;
    bool m_seesLiveConnection = false;
    bool m_stopping = false;
    std::thread m_thread;
};

} // namespace qs
