#pragma once

#include "timeline.h"

namespace qs {

/// A slot may stand free for this long, with jobs left and no request coming.
inline constexpr Time kIdleAllowance = std::chrono::seconds(1);

struct PlannedAnswer
{
    Time delay;
    Status status;
};

/// The answer to the request that arrives after `rank` others.
///
/// The first `limit - 1` take twice the idle allowance, and the next fails soon. A right limiter
/// goes on working through that one slot. One that is too narrow, waits for its batch or loses the
/// slot of a failure falls silent, and one that prints as answers come prints out of order.
PlannedAnswer planAnswer(const GradedTask &task, int rank);

} // namespace qs
