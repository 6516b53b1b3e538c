#pragma once

#include "finding.h"
#include "timeline.h"

// The checks of any limiter, with what an exercise adds to them.

namespace qs {

Finding checkLimitOfExercise(const GradedTask &task, const Timeline &timeline);
Finding checkSlotsOfExercise(const GradedTask &task, const Timeline &timeline);

} // namespace qs
