#pragma once

#include "mistake.h"
#include "progress.h"
#include "summary.h"
#include "trace.h"

namespace qs {

/// A run as the views need it.
struct TracedRun
{
    std::shared_ptr<Trace> trace;
    std::optional<Summary> summary;      ///< Unset while the run goes on.
    std::optional<Mistake> mistake = {}; ///< Of a program that has gone wrong in a simulation.
};

/// A large one is freed on a worker.
std::shared_ptr<Trace> shareTrace(Trace trace);

/// Empty if `progress` has cancelled.
TracedRun simulateTraced(std::shared_ptr<const Scenario> scenario, const Progress &progress = {});

Summary summarise(const Trace &trace, const RunEnd &end);

/// The nearest instant after `moment` (or, with -1, before it) at which something on the stage
/// moves.
/// Moves within `gap` of each other count as one.
std::optional<Time> nextMove(const Trace &trace, Time moment, int way, Time gap);

} // namespace qs
