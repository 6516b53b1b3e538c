#pragma once

#include "client_review.h"

// What the waits before a client's retries show.

namespace qs {

/// A retry after a failure that waiting can mend, such as a 503.
struct SeenRetry
{
    JobId job = JobId::None;
    std::uint32_t number = 0; ///< From 1, for each job.
    Status after = Status::None;
    Time failedAt{};
    Time at{};
    std::optional<Time> asked = {}; ///< By `Retry-After`.

    Time wait() const { return at - failedAt; }
};

// Each takes them in order of time.
std::optional<ClientFinding> findEarlyRetries(const std::vector<SeenRetry> &retries);
std::optional<ClientFinding> findLackOfBackoff(const std::vector<SeenRetry> &retries);
std::optional<ClientFinding> findLockstep(std::vector<SeenRetry> retries);

} // namespace qs
