#pragma once

#include "job_state.h"
#include "stage_plan.h"

// The ways between the places of the stage, and who travels them.

namespace qs {

/// How far along its lane a job is, from 0 to 1. A backoff takes it back to the start.
double laneShare(const JobState &job, Time moment);
/// A token that has come into its lane so many seconds ago is still catching up with that.
double caughtUp(double rested);

Animations animationsOnStage(const Trace &trace, const StagePlan &plan, const Frame &frame);

/// The tracks to the first `rows` rows of slots, and all others that the run uses.
std::vector<Route> tracksOf(const Trace &trace, const StagePlan &plan, int rows);

} // namespace qs
