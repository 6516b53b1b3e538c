#pragma once

#include "timebase.h"

namespace qs {

/// How a playing picture trails its run. Without a speed, everything stands in its place.
struct Motion
{
    /// On the viewer's clock, all that an event sets moving has come to rest after this long.
    static constexpr Time kMaxOverrun = std::chrono::milliseconds(2800);

    double speed = 0; ///< Seconds of the run for each of the viewer's.
    Time since{-1};   ///< What happened up to then has been shown in its place, and stays there.
    Time overrun{};   ///< The viewer's time since the playhead stopped.
};

} // namespace qs
