#include "load_model.h"

#include <algorithm>

namespace qs {

int LoadModel::parameterCount() const
{
    return (hasQueue() ? 1 : 0) + (roundTripMs > 0 ? 1 : 0) + (cores ? 1 : 0)
           + (contention > 0 ? 1 : 0);
}

ServerSettings LoadModel::server() const
{
    ServerSettings settings;
    settings.capacity = workers;
    settings.queue = hasQueue() ? kUnlimited : 0;
    settings.cores = cores;
    settings.contention = contention;
    return settings;
}

double LoadModel::throughput(double limit, double meanWorkMs) const
{
    const double workMs = std::max(meanWorkMs, 1e-3);
    return 1e3
           * std::min(limit / (workMs * server().stretch(limit) + roundTripMs), workers / workMs);
}

} // namespace qs
