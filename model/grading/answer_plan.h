#pragma once

#include "timeline.h"

namespace qs {

struct PlannedAnswer
{
    Time delay;
    Status status;
    int failures = 1; ///< How many attempts get `status`, if that is a failure.
    Time arrival{};   ///< Of the job. Only a program can be told of one that comes later.
};

/// The answer to the request that arrives after `rank` others.
///
/// The first fails soon, and the next `limit - 1` take twice the idle allowance. A right limiter
/// goes on working through that one slot. One that is too narrow, waits for its batch or loses the
/// slot of a failure falls silent, and one that prints as answers come prints out of order.
/// The quick one is first because some clients, curl among them, send no more until one is
/// answered.
PlannedAnswer planAnswer(const GradedTask &task, int rank);

} // namespace qs
