#pragma once

#include "messages.h"
#include "scenario.h"

// A run of a program in which the user is the scheduler.

namespace qs {

/// Its server answers nothing by itself, and it stops after the last of the program's choices.
Scenario scenarioByHand(const Scenario &scenario);

/// The request that starts `now`, with the answer that the user has chosen for it, or with none.
Request answeredByHand(Request request, Time now, const std::vector<SchedulerChoice> &choices);

} // namespace qs
