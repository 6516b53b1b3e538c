#pragma once

#include "id_map.h"
#include "ordered_queue.h"
#include "settings.h"
#include "states.h"
#include "status.h"

#include <deque>

namespace qs {

/// A request that a server has accepted and still holds. Everything about it is decided when it
/// arrives, by the settings of that moment.
struct HeldRequest
{
    AttemptId id;
    Time service{};
    Time workBegan{};
    std::uint16_t server = 0;
    Status status = Status::None; ///< What the answer will be.
    RequestState state = RequestState::Queued;
    bool hangs = false;
    bool stopsOnHangUp = false;
    bool abandoned = false;
};

static_assert(kMaxServers <= std::numeric_limits<decltype(HeldRequest::server)>::max());

/// Those of all servers.
using HeldRequests = IdMap<AttemptId, HeldRequest>;

/// The requests that wait for a server's capacity.
class ServerQueue
{
public:
    explicit ServerQueue(HeldRequests &requests) : m_requests(requests) {}

    int size() const { return m_size; }
    bool empty() const { return m_size == 0; }

    /// How long it may wait is decided now, by `settings`.
    void join(Time now, Handle request, const ServerSettings &settings);
    /// One of its requests has been erased, or is no longer `Queued`.
    void noteLeft();

    Handle next(Order order) const
    {
        return order == Order::Fifo ? m_byEntry.front() : m_byEntry.back();
    }
    Time nextDeadline() const { return nextDue(m_deadlines); }
    Handle firstToTimeOut() const { return m_deadlines.top().request; }

private:
    struct Deadline
    {
        Time at;
        AttemptId id;
        Handle request;

        bool operator<(const Deadline &other) const
        {
            return at != other.at ? at < other.at : id < other.id;
        }
    };

    bool isWaiting(Handle request) const;

    HeldRequests &m_requests;
    int m_size = 0;
    // These two also hold some that have left.
    OrderedQueue<Deadline> m_deadlines;
    std::deque<Handle> m_byEntry;
    Time m_formedAt{};
};

} // namespace qs
