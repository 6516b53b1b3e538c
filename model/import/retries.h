#pragma once

#include "capture.h"

namespace qs {

/// The rows of one job that took several attempts, in order.
using RetryChain = std::vector<std::uint32_t>;

/// The same request soon after a failure is a retry, unless that request is sent again and again
/// anyway. The rows are in order of start.
std::vector<RetryChain> findRetries(const Capture &capture);

/// A client that retries as often as the longest chain did, and backs off as most did.
RetrySettings retriesLike(const std::vector<RetryChain> &chains, const Capture::Rows &rows);

} // namespace qs
