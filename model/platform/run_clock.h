#pragma once

#include "timebase.h"

namespace qs {

/// Real time, counted from the start of a run.
struct RunClock
{
    using Source = std::chrono::steady_clock;

    Source::time_point zero = Source::now();

    Time now() const { return std::chrono::duration_cast<Time>(Source::now() - zero); }
};

} // namespace qs
