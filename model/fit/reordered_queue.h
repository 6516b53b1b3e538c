#pragma once

#include "load_profile.h"

namespace qs {

/// The most workers that `logLikelihoodOverOrders` can tell apart.
inline constexpr int kMaxReorderedWorkers = 24;

/// The log-likelihood of the first requests with this many workers, summed over all orders in which
/// they may have reached the queue.
///
/// Requests that leave together overtake each other on the way. A fit that assumes the order of
/// sending would overestimate the workers.
double logLikelihoodOverOrders(const LoadProfile &profile, int workers);

} // namespace qs
