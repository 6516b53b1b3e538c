#pragma once

#include "settings.h"

namespace qs {

/// The order in which the server's queue is assumed to have been served. Requests that leave a
/// client together can overtake each other on the way.
enum class QueueOrder : std::uint8_t { ByStart, Between, ByEnd };
inline constexpr std::size_t kQueueOrders = 3;

/// How load slows a server: a queue in front of a fixed number of workers, or processor sharing.
struct LoadModel
{
    int workers = kUnlimited;
    QueueOrder order = QueueOrder::ByStart;
    double roundTripMs = 0; ///< The part of each request that is spent outside the server.
    std::optional<double> cores;
    double contention = 0;

    bool hasQueue() const { return workers != kUnlimited; }
    bool isProcessorSharing() const { return cores || contention > 0; }
    /// The number of fitted parameters.
    int parameterCount() const;
    /// With an unbounded queue.
    ServerSettings server() const;
    /// Requests a second for a client that keeps `limit` in flight.
    double throughput(double limit, double meanWorkMs) const;
};

} // namespace qs
