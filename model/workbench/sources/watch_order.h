#pragma once

#include "endpoint.h"

namespace qs {

/// Where a watch listens, and where its requests go.
struct WatchOrder
{
    quint16 port = 0;
    std::optional<Endpoint> upstream = {}; ///< Without one, the embedded server answers.
    /// Whether the scenario's server acts in front of the upstream.
    bool injectsFaults = false;
};

} // namespace qs
