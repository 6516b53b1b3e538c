#pragma once

#include "server_fit.h"

#include <QString>

namespace qs {

/// Of a server that was fitted: `It works on about 4 at once, and queues the rest.`
QString describeServer(const ServerFit &fit);

} // namespace qs
