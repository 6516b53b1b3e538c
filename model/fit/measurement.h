#pragma once

#include "status.h"
#include "timebase.h"

#include <cstdint>
#include <vector>

namespace qs {

/// One request, as its client saw it.
struct Observation
{
    Time start{};
    Time end{};
    /// `None` unless it failed. A failure that follows from the load cost the server nothing.
    Status failure = Status::None;
    /// If false, it was load for this long, but its time says nothing of the server's speed.
    bool isTimed = true;
    std::uint32_t kind = 0; ///< Requests of one kind are taken to need about the same work.
};

/// The requests of one capture or one probe.
struct Measurement
{
    std::vector<Observation> requests; ///< In order of start.
    /// Whether requests with the same start stand in the order in which they were sent.
    bool tiesAreInOrder = true;
    /// False if start times were estimated from coarse timestamps.
    bool hasExactTimes = true;
};

} // namespace qs
