#pragma once

#include "probed_server.h"

// What a probe knows of a server's limits, beyond what a fit to its refusals shows. Each amends the
// server's refusals, its bounds and its doubts.

namespace qs {

/// `429`, or `the connection was refused`.
QString statusInWords(Status status);

/// From the request `first` on, the server refused all: by a quota, or because it broke down.
void explainShutOut(const ProbeLog &log, std::size_t first, ProbedServer &server);
/// A window that only a long Retry-After has shown may be a penalty.
void doubtPenalty(const ProbeLog &log, ProbedServer &server);
void takePublishedQuota(const ProbeLog &log, ProbedServer &server);

} // namespace qs
