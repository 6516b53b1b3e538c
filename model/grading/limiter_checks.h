#pragma once

#include "finding.h"
#include "timeline.h"

// The checks of any limiter. The table in verdict.cpp says what each asks for.

namespace qs {

Finding checkAllRequested(const GradedTask &task, const Timeline &timeline);
Finding checkLimitKept(const GradedTask &task, const Timeline &timeline);
Finding checkSlotsBusy(const GradedTask &task, const Timeline &timeline);
Finding checkOrderKept(const GradedTask &task, const Timeline &timeline);

} // namespace qs
