#pragma once

#include "finding.h"
#include "timeline.h"

// The checks of an exercise whose lesson brings a caller.

namespace qs {

/// Whether that caller has found a fault, and so has ended the run.
bool wasEndedByCaller(const GradedTask &task, const Timeline &timeline);
Finding checkCallerRule(const CallerRule &rule, const GradedTask &task, const Timeline &timeline);
Finding checkEnds(const GradedTask &task, const Timeline &timeline);

} // namespace qs
