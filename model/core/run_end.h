#pragma once

#include "bounds.h"
#include "timebase.h"

namespace qs {

enum class EndReason : std::uint8_t {
    Complete,
    Stalled, ///< Jobs are left, and nothing more can happen.
    StopTime,
    Interrupted,
    TooManyEvents,
    TooManyConnections,
};

/// The figures that only the scheduler and the server can count, because they are read between
/// the rounds of one instant.
struct Totals
{
    int peakInFlight = 0;
    int peakQueued = 0;
    int peakTasks = 0;
    int serverPeak = 0;
    Time producerBlocked{};
};

/// When and why a run came to rest.
struct RunEnd
{
    Time at{};
    EndReason reason = EndReason::Complete;
    Totals totals;

    /// Whether a bound of the program ended it, rather than anything in the scenario.
    bool hitBound() const { return reason >= EndReason::TooManyEvents; }
};

} // namespace qs
