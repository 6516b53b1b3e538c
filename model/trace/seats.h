#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

namespace qs {

/// Hands out the lowest free number, so that what is drawn in a seat stays where it is.
class Seats
{
public:
    std::uint32_t take()
    {
        if (m_freed.empty())
            return m_next++;
        const std::uint32_t seat = m_freed.top();
        m_freed.pop();
        return seat;
    }

    void free(std::uint32_t seat) { m_freed.push(seat); }
    /// The most that were ever taken at once.
    std::uint32_t used() const { return m_next; }

private:
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> m_freed;
    std::uint32_t m_next = 0;
};

} // namespace qs
