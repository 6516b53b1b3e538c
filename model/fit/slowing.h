#pragma once

#include "settings.h"

namespace qs {

/// The order in which the server's queue is assumed to have been served. Requests that leave a
/// client together can overtake each other on the way.
enum class LineOrder : std::uint8_t { ByStart, Between, ByEnd };
inline constexpr std::size_t kLineOrders = 3;

/// How load slows a server: a queue in front of a fixed number of workers, or processor sharing.
struct Slowing
{
    int workers = kUnlimited;
    LineOrder order = LineOrder::ByStart;
    double roundTripMs = 0; ///< The part of each request that is spent outside the server.
    std::optional<double> cores;
    double contention = 0;

    bool hasLine() const { return workers != kUnlimited; }
    bool shares() const { return cores || contention > 0; }
    /// The number of fitted parameters.
    int complexity() const;
    /// With an unbounded queue.
    ServerSettings server() const;
    /// Requests a second for a client that keeps `limit` in flight.
    double throughput(double limit, double meanWorkMs) const;
};

} // namespace qs
