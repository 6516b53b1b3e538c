#pragma once

#include "ids.h"
#include "ordered_queue.h"
#include "scenario.h"

#include <optional>
#include <unordered_map>

namespace qs {

/// A link whose speed is shared equally by the bodies on it. All of them advance by the same
/// number of bytes, so one running total, the share, tells how far each has got.
class Uplink
{
public:
    /// A body that has left the link.
    struct Departure
    {
        AttemptId id;
        std::int64_t bytesUnsent = 0; ///< More than 0 if the line dropped.
    };

    /// That of the client with this index.
    Uplink(const Scenario &scenario, std::uint32_t client);

    void add(Time now, AttemptId id, std::int64_t bytes);
    /// Bytes of the body that have still to go; 0 for one that is not on the link.
    std::int64_t remaining(Time now, AttemptId id) const;
    void remove(Time now, AttemptId id);

    /// When the next body will be through, or the line will drop under it.
    Time nextWake() const { return m_bodies.empty() ? kNever : earliest(nextThrough(), m_dropsAt); }
    /// Takes a body off the link that is through by `now`, or has been dropped.
    std::optional<Departure> pop(Time now);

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
    Time nextThrough() const;
    Time firstDropAfter(Time moment) const;

    double m_bytesPerUs;
    Time m_dropEvery;
    Draw::Stream m_dropDraws;
    std::uint32_t m_client;
    Time m_dropsAt = kNever; ///< While a body is on the link.
    double m_share = 0;
    Time m_shareTime{};
    std::uint64_t m_added = 0;
    OrderedQueue<Body> m_bodies;
    std::unordered_map<std::uint64_t, double> m_throughAt;
};

} // namespace qs
