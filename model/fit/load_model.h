#pragma once

#include "settings.h"

namespace qs {

/// How load slows a server: as it was measured, or by one of the models that have a name.
struct LoadModel
{
    int workers = kUnlimited; ///< With a queue in front of them.
    std::optional<double> cores = {};
    double contention = 0;
    LoadCurve curve = {};

    bool hasQueue() const { return workers != kUnlimited; }
    bool isSteady() const { return !hasQueue() && !cores && curve.empty(); }
    /// With an unbounded queue.
    ServerSettings server() const;
    /// How many times as long a request takes, any wait included, with so many at the server.
    double slowdownAt(double load) const;
};

} // namespace qs
