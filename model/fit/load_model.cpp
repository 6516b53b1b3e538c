#include "load_model.h"

namespace qs {

ServerSettings LoadModel::server() const
{
    ServerSettings settings;
    settings.capacity = workers;
    settings.queue = hasQueue() ? kUnlimited : 0;
    settings.cores = cores;
    settings.contention = contention;
    settings.curve = curve;
    return settings;
}

double LoadModel::slowdownAt(double load) const
{
    return hasQueue() ? std::max(1.0, load / workers) : server().stretch(load);
}

} // namespace qs
