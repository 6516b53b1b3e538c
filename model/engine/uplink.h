#pragma once

#include "ids.h"
#include "ordered_queue.h"
#include "timebase.h"

#include <optional>
#include <unordered_map>

namespace qs {

/// A link whose speed is shared equally by the bodies on it. All of them advance by the same
/// number of bytes, so one running total, the share, tells how far each has got.
class Uplink
{
public:
    explicit Uplink(double bytesPerSecond) : m_bytesPerUs(bytesPerSecond / 1e6) {}

    void add(Time now, AttemptId id, std::int64_t bytes);
    /// Bytes of the body that have still to go; 0 for one that is not on the link.
    std::int64_t remaining(Time now, AttemptId id) const;
    void remove(Time now, AttemptId id);

    /// When the next body will be through.
    Time nextWake() const;
    /// Takes a body that is through by `now` off the link.
    std::optional<AttemptId> popSent(Time now);

private:
    struct Body
    {
        double throughAt; ///< The share at which its last byte has gone.
        std::uint64_t order;
        AttemptId id;

        bool operator<(const Body &other) const
        {
            return std::pair(throughAt, order) < std::pair(other.throughAt, other.order);
        }
    };

    double shareAt(Time now) const;
    void settle(Time now);

    double m_bytesPerUs;
    double m_share = 0;
    Time m_shareTime{};
    std::uint64_t m_added = 0;
    OrderedQueue<Body> m_bodies;
    std::unordered_map<std::uint64_t, double> m_throughAt;
};

} // namespace qs
