#pragma once

#include "finding.h"
#include "timeline.h"

// The checks that a task's `Demand` adds. The table in verdict.cpp says what each asks for.

namespace qs {

Finding checkFewHeld(const GradedTask &task, const Timeline &timeline);
Finding checkRateKept(const GradedTask &task, const Timeline &timeline);
Finding checkRateUsed(const GradedTask &task, const Timeline &timeline);
Finding checkRetried(const GradedTask &task, const Timeline &timeline);
Finding checkBacksOff(const GradedTask &task, const Timeline &timeline);
Finding checkJittered(const GradedTask &task, const Timeline &timeline);
Finding checkPoolKept(const GradedTask &task, const Timeline &timeline);

} // namespace qs
