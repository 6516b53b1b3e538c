#pragma once

#include "answer_plan.h"
#include "scenario.h"

namespace qs {

/// How the server answers each job, in the order of their numbers.
using Schedule = std::vector<PlannedAnswer>;

/// The first is like that of a real trial. The others vary in their errors, and in their delays,
/// which often make answers come together or nearly so.
Schedule scheduleNumber(int number, const GradedTask &task);

/// Simpler schedules, the simplest first: with fewer jobs, fewer errors or rounder delays. `visit`
/// returns true to stop.
void visitSimplerSchedules(const Schedule &schedule, const std::function<bool(Schedule)> &visit);

Scenario scenarioOfSchedule(const Schedule &schedule, const GradedTask &task);

/// `4 jobs, of which jobs 1 and 2 fail`
QString describeSchedule(const Schedule &schedule);

} // namespace qs
