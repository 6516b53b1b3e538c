#pragma once

#include "id_map.h"
#include "ordered_queue.h"
#include "settings.h"

#include <deque>

namespace qs {

/// The requests that wait for a server's capacity, by the keys of their attempts.
class ServerQueue
{
public:
    int size() const { return static_cast<int>(m_waiting.size()); }
    bool empty() const { return m_waiting.empty(); }

    /// How long it may wait is decided now, by `settings`.
    void join(Time now, std::uint64_t key, const ServerSettings &settings);
    void leave(std::uint64_t key);
    std::uint64_t takeNext(Order order);

    Time nextDeadline() const { return nextDue(m_deadlines); }
    std::uint64_t takeOverdue();

private:
    struct Deadline
    {
        Time at;
        std::uint64_t key;

        auto operator<=>(const Deadline &) const = default;
    };

    IdMap<bool> m_waiting;
    // These two also hold some that have left.
    std::deque<std::uint64_t> m_byEntry;
    OrderedQueue<Deadline> m_deadlines;
    Time m_formedAt{};
};

} // namespace qs
