#pragma once

#include "event.h"
#include "run_end.h"
#include "scenario.h"

#include <atomic>

namespace qs {

struct RunBounds
{
    std::int64_t maxEvents = kMaxEvents;
    /// Another thread, or a signal handler, sets this to end the run early.
    const std::atomic<bool> *interrupt = nullptr;
};

/// Runs the scenario in virtual time, jumping from each wake-up to the next.
RunEnd simulate(const Scenario &scenario, std::vector<EventSink *> sinks, RunBounds bounds = {});

} // namespace qs
